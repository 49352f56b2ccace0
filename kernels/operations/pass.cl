/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the prelude says of the pass, and what follows from that.
 *
 *   HAS_TURN, HAS_SCALE... the operation on neighbours, if it is this one
 *   CENTRES_CHROMA         chroma is centred on zero as it is read
 *   KEEPS_CHROMA_X, _Y     along this axis chroma up and down leave it on its grid
 *   DOWN_IS_COSITED_Y      the output's chroma rows sit on luma rows, so the filter reaches above its block
 *   OPERATIONS_BEFORE      those on single pixels before the scaler, in order
 *   OPERATIONS_AFTER       and the others. Each list has a HAS_ too
 *   OPERATIONS_READ_ALPHA  the input has alpha, and one of them looks at it
 *   HAS_OVERLAYS           one of them lays the job's overlays over the picture
 *   HAS_MATRIX             without it, colour and alpha keep their code values
 *   MATRIX_ROW_0 to _2     for each coefficient, whether it can be other than zero
 *   MATRIX_IS_YUV_TO_YUV   luma needs chroma only if the arguments say so
 *   MATRIX_SHARES_LUMA     every row has the same first coefficient and offset
 *   MATRIX_IS_FIXED_POINT  the arguments have the matrix in integers
 *   FIXED_CHROMA_ROWS      and how its chroma rows are mixed then: a ChromaRows
 *   DITHERED               for each output component, whether it is
 */

/* Whether output component `o` can depend on component `i` before the matrix. */
#define USES(o, i) ITEM((o) == 0 ? MATRIX_ROW_0 : (o) == 1 ? MATRIX_ROW_1 : MATRIX_ROW_2, i)

/* How much of the matrix is still to be applied: all, only its first column, or only its offsets. */
typedef enum { MATRIX_WHOLE, MATRIX_LUMA_ONLY, MATRIX_OFFSETS_ONLY } MatrixPart;

/* What is subtracted from a sample as it is read. */
#define CENTRE(c) (CENTRES_CHROMA && IS_CHROMA(c) ? (MAX_CODE(IN, c) + 1) / 2 : 0)

/* The pixels left of and above a block that filtering down reads, and the samples that any filter reads. */
#define DOWN_LEFT (OUT_FACTOR_X > 1 && !KEEPS_CHROMA_X ? OUT_FACTOR_X - 1 : 0)
#define DOWN_TOP (OUT_FACTOR_Y > 1 && !KEEPS_CHROMA_Y && DOWN_IS_COSITED_Y ? OUT_FACTOR_Y - 1 : 0)
#define UP_LEFT (IN_FACTOR_X == 1 ? 0 : DOWN_LEFT > 1 ? 2 : 1)
#define UP_TOP (IN_FACTOR_Y == 1 ? 0 : DOWN_TOP > 1 ? 2 : 1)
#define PAD_X MAX_OF(DOWN_LEFT, UP_LEFT)
#define PAD_Y MAX_OF(DOWN_TOP, UP_TOP)

/* Whether any output needs the chroma between the input's columns. */
#define UPSAMPLES_X (IN_FACTOR_X > 1 && (!KEEPS_CHROMA_X || MATRIX_IS_YUV_TO_YUV))

/* The bits after the point that chroma has, once it has been through every filter with weights in whole numbers. */
#define FILTER_BITS                                                                                                    \
  ((KEEPS_CHROMA_X ? 0 : UP_BITS(IN_FACTOR_X, 0) + DOWN_BITS(OUT_FACTOR_X)) +                                          \
   (KEEPS_CHROMA_Y ? 0 : UP_BITS(IN_FACTOR_Y, 1) + DOWN_BITS(OUT_FACTOR_Y)))

/* The blocks on each side of its own that a conversion reads from. */
#if HAS_DEMOSAIC
#define BLOCKS_LEFT ((DOWN_LEFT + MOSAIC_REACH + BLOCK_W - 1) / BLOCK_W)
#define BLOCKS_RIGHT 1
#else
#define BLOCKS_LEFT MIN_OF(MAX_OF(DOWN_LEFT, UP_LEFT *UPSAMPLES_X), 2)
#define BLOCKS_RIGHT UPSAMPLES_X
#endif

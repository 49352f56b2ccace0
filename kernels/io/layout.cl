/* Reads the build options. Everything here is constant once it is inlined.
 *
 * A block is BLOCK_W by BLOCK_H pixels: whole chroma samples and whole groups of bytes in both layouts.
 * Options that are lists hold one byte for each plane, component or sample, lowest first.
 */
#pragma OPENCL FP_CONTRACT OFF

#include "arguments.h"

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED(i, from, to) _Pragma("unroll") for (int i = (from); i < (to); i++)
#if ROW_SHAPE
#define NOT_UNROLLED _Pragma("unroll 1")
#else
#define NOT_UNROLLED
#endif
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define ITEM(list, i) ((int)(((ulong)(list) >> 8 * (i)) & 255))

#define MAX_BLOCK_WORDS MAX_OF(OUT_BLOCK_WORDS, BLOCK_W)
#define ALPHA 3
#define IS_CHROMA(c) ((c) == 1 || (c) == 2)
#define IN_SUBSAMPLED (IN_FX * IN_FY > 1)
#define OUT_SUBSAMPLED (OUT_FX * OUT_FY > 1)
#define CARRIES_ALPHA (IN_COMPONENTS == 4 && OUT_COMPONENTS == 4)

/* SIDE is IN or OUT. */
#define FACTOR_X(SIDE, c) (IS_CHROMA(c) ? SIDE##_FX : 1)
#define FACTOR_Y(SIDE, c) (IS_CHROMA(c) ? SIDE##_FY : 1)
#define PLANE_OF(SIDE, c) ITEM(SIDE##_PLANE, c)
#define MAX_CODE(SIDE, c) ((1 << ITEM(SIDE##_DEPTH, c)) - 1)
#define GROUP_BYTES(SIDE, plane) ITEM(SIDE##_GROUP_BYTES, plane)
#define BLOCK_BYTES(SIDE, plane) (BLOCK_W / ITEM(SIDE##_GROUP_PIXELS, plane) * GROUP_BYTES(SIDE, plane))
#define GROUP_SAMPLES(SIDE, c) (ITEM(SIDE##_GROUP_PIXELS, PLANE_OF(SIDE, c)) / FACTOR_X(SIDE, c))
#define BIT_IN_GROUP(SIDE, c, k)                                                                                       \
  ITEM((c) == 0 ? SIDE##_BITS0 : (c) == 1 ? SIDE##_BITS1 : (c) == 2 ? SIDE##_BITS2 : SIDE##_BITS3, k)
#define BIT_IN_BLOCK(SIDE, c, k)                                                                                       \
  ((k) / GROUP_SAMPLES(SIDE, c) * GROUP_BYTES(SIDE, PLANE_OF(SIDE, c)) * 8 +                                           \
   BIT_IN_GROUP(SIDE, c, (k) % GROUP_SAMPLES(SIDE, c)))

#define BLOCK_ROWS(SIDE, plane)                                                                                        \
  (SIDE##_COMPONENTS > 1 && ((plane) == PLANE_OF(SIDE, 1) || (plane) == PLANE_OF(SIDE, 2)) ? BLOCK_H / SIDE##_FY       \
                                                                                           : BLOCK_H)
#define IS_PADDING(plane, byte) ((plane) == 0 && OUT_PADDING >> (byte) % GROUP_BYTES(OUT, 0) & 1)

/* Whether output component `o` can depend on component `i` before the matrix. */
#define USES(o, i) ((TERMS >> (3 * (o) + (i))) & 1)

/* How much of the matrix is still to be applied: all, only its first column, or only its offsets. */
typedef enum { MIX_ALL, MIX_LUMA, MIX_DONE } Mix;

/* What is subtracted from a sample as it is read. */
#define CENTRE(c) (IN_CENTRED && IS_CHROMA(c) ? (MAX_CODE(IN, c) + 1) / 2 : 0)

/* Reverses the bytes of each `size`-byte word in 32 bits. */
#define SWAP_PAIRS(v) (((v)&0x00ff00ffU) << 8 | ((v) >> 8 & 0x00ff00ffU))
#define SWAP_BYTES(v, size) ((size) == 2 ? SWAP_PAIRS(v) : SWAP_PAIRS((v) << 16 | (v) >> 16))

/* The pixels left of and above a block that filtering down reads, and the samples that any filter reads. */
#define DOWN_LEFT (OUT_FX > 1 && !KEEP_X ? OUT_FX - 1 : 0)
#define DOWN_TOP (OUT_FY > 1 && !KEEP_Y && COSITED_Y ? OUT_FY - 1 : 0)
#define UP_LEFT (IN_FX == 1 ? 0 : DOWN_LEFT > 1 ? 2 : 1)
#define UP_TOP (IN_FY == 1 ? 0 : DOWN_TOP > 1 ? 2 : 1)
#define PAD_X MAX_OF(DOWN_LEFT, UP_LEFT)
#define PAD_Y MAX_OF(DOWN_TOP, UP_TOP)

/* Whether any output needs the chroma between the input's columns. */
#define SPREADS_X (IN_FX > 1 && (!KEEP_X || OPTIONAL_CHROMA))

/* The bits after the point in each filter's weights. */
#define UP_BITS_horizontal UP_BITS(IN_FX, 0)
#define UP_BITS_vertical UP_BITS(IN_FY, 1)
#define DOWN_BITS_horizontal DOWN_BITS(OUT_FX)
#define DOWN_BITS_vertical DOWN_BITS(OUT_FY)

/* Sample (x, y) of a window, counted from the block's corner. */
#define AT(window, y, x) ((window)->at[(y) + PAD_Y][(x) + PAD_X])

typedef struct {
  global const uchar *in[4];
  global uchar *out[4];
} Planes;

#define PLANE_PARAMETERS                                                                                               \
  global const uchar *in0, global const uchar *in1, global const uchar *in2, global const uchar *in3,                  \
      global uchar *out0, global uchar *out1, global uchar *out2, global uchar *out3
#define PLANES_FROM_PARAMETERS(a)                                                                                      \
  {                                                                                                                    \
    {in0 + (a).in[0].offset, in1 + (a).in[1].offset, in2 + (a).in[2].offset, in3 + (a).in[3].offset},                  \
        {out0 + (a).out[0].offset, out1 + (a).out[1].offset, out2 + (a).out[2].offset, out3 + (a).out[3].offset},      \
  }

INLINE int clamp_index(int index, int count)
{
  return index < 0 ? 0 : index < count ? index : count - 1;
}

/* Row `y` of component `c`; the first and last rows repeat. */
INLINE global const uchar *input_row(const Arguments *a, const Planes *planes, int c, int y)
{
  int plane = PLANE_OF(IN, c);
  return planes->in[plane] + clamp_index(y, a->in[plane].rows) * a->in[plane].stride;
}

/* Pixel `x` of an 8 by 8 Bayer matrix is BAYER_BITS(x) * 2 ^ BAYER_BITS(y) * 3. */
#define BAYER_BITS(v) (((v)&1) << 4 | ((v)&2) << 1 | ((v)&4) >> 2)

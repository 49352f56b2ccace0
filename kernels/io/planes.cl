/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds rows in the frames. Nothing else knows of offsets and strides. */

typedef float4 LutEntry;

typedef struct {
  global const uchar *in[4];
  global uchar *out[4];
  global const LutEntry *lut;           /* any buffer stands in if the pass has none */
  global const OverlayHeader *overlays; /* only in the pass that has them */
} Planes;

/* What every kernel starts with. The offsets are apart from the other arguments because they alone change with each
 * frame. Passed by value, the others would be copied into each work-item's private memory by some drivers. */
#define FRAME_PARAMETERS                                                                                               \
  constant Arguments *restrict a, global const uchar *in0, global const uchar *in1, global const uchar *in2,           \
      global const uchar *in3, global uchar *out0, global uchar *out1, global uchar *out2, global uchar *out3,         \
      long8 offsets, global const LutEntry *restrict lut
#define PLANES_FROM_PARAMETERS                                                                                         \
  {                                                                                                                    \
    {in0 + offsets.s0, in1 + offsets.s1, in2 + offsets.s2, in3 + offsets.s3},                                          \
        {out0 + offsets.s4, out1 + offsets.s5, out2 + offsets.s6, out3 + offsets.s7}, lut,                             \
  }

/* The kernel that lays overlays ends with one more parameter, and writes only the blocks that they reach. */
#if HAS_OVERLAYS
#define OVERLAY_PARAMETER , global const OverlayHeader *overlays
#define TAKE_OVERLAYS(planes) (planes).overlays = overlays
#define WRITES_BLOCK overlays_reach_block
#else
#define OVERLAY_PARAMETER
#define TAKE_OVERLAYS(planes)
#define WRITES_BLOCK(a, planes, block, block_row) true
#endif

INLINE int output_blocks(constant Arguments *a)
{
  return (a->out_width + BLOCK_W - 1) / BLOCK_W;
}

INLINE int clamp_index(int index, int count)
{
  return index < 0 ? 0 : index < count ? index : count - 1;
}

INLINE int nearest_input(int index, int count)
{
  return HAS_DEMOSAIC ? nearest_in_mosaic(index, count) : clamp_index(index, count);
}

INLINE global const uchar *input_row(constant Arguments *a, const Planes *planes, int plane, int y)
{
  return planes->in[plane] + y * a->in[plane].stride;
}

INLINE global uchar *output_row(constant Arguments *a, const Planes *planes, int plane, int y)
{
  return planes->out[plane] + y * a->out[plane].stride;
}

/* The same for any `y`: beyond a plane, its first or last row stands in. */
#define NEAREST_INPUT_ROW(a, planes, plane, y) input_row(a, planes, plane, nearest_input(y, (a)->in[plane].rows))
#define NEAREST_OUTPUT_ROW(a, planes, plane, y) output_row(a, planes, plane, clamp_index(y, (a)->out[plane].rows))

/* The largest power of two, up to `most`, that divides a size in bytes. */
#define ALIGNMENT(size, most) MIN_OF((size) & -(size), most)

/* How a single block's samples may be loaded: as bytes anywhere, and inside the picture as words, or as vectors. */
typedef enum { ACCESS_BYTES, ACCESS_WORDS, ACCESS_VECTORS } Access;

/* The best for a block that reads `left` and `right` blocks beside its own. A CPU has its lanes for the inside. */
INLINE Access input_access(constant Arguments *a, const Planes *planes, int block, int left, int right)
{
  uint off_words = 0, off_vectors = 0;
  bool has_vectors = false;

  UNROLLED (plane, 0, IN_PLANES) {
    uint low_bits = (uint)(size_t)planes->in[plane] | (uint)a->in[plane].stride;
    off_words |= low_bits & (ALIGNMENT(BLOCK_BYTES(IN, plane), 4) - 1);
    off_vectors |= low_bits & (ALIGNMENT(BLOCK_BYTES(IN, plane), 16) - 1);
    has_vectors |= BLOCK_BYTES(IN, plane) % 8 == 0;
  }
  if (BY_ROWS || off_words || block < left || (block + 1 + right) * BLOCK_W > a->in_width)
    return ACCESS_BYTES;
  return has_vectors && !off_vectors ? ACCESS_VECTORS : ACCESS_WORDS;
}

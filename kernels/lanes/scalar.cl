/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One lane: a block at a time. Safe at every edge, so a GPU runs it everywhere, and a CPU at the ends of a row. */

typedef float Float_x1, Sample_x1;
typedef int Int_x1;
typedef uint Uint_x1;
#define TO_FLOAT_x1(v) ((float)(v))
#define TO_INT_x1(v) ((int)(v))
#define AS_UINT_x1(v) ((uint)(v))
#define TO_SAMPLE_x1 TO_FLOAT_x1
#define WEIGHT_x1(weight, bits) (weight)
#define LANE_INDEX_x1 0

/* Sample `k` of a block's row, which may lie in a neighbouring block; the first and last samples repeat. */
INLINE int load_sample_x1(constant Arguments *a, global const uchar *row, int c, int block, int k)
{
  int count = (a->in_width + FACTOR_X(IN, c) - 1) / FACTOR_X(IN, c);
  uint index = (uint)clamp_index(block * (BLOCK_W / FACTOR_X(IN, c)) + k, count);
  uint samples = (uint)GROUP_SAMPLES(IN, c);

  /* A quotient with its remainder makes Clang emit an instruction on which Mesa 22 exits. Exact below 2^15. */
  uint group = samples % 3 ? index / samples : index * ((1U << 18) / samples + 1) >> 18;
  uint bit = (uint)BIT_IN_GROUP(IN, c, index - group * samples);
  global const uchar *bytes =
      row + group * (uint)GROUP_BYTES(IN, PLANE_OF(IN, c)) + bit / (8 * IN_WORD_BYTES) * IN_WORD_BYTES;
  uint word = 0;

  UNROLLED (i, 0, IN_WORD_BYTES)
    word |= (uint)bytes[i] << 8 * (IN_BIG_ENDIAN ? IN_WORD_BYTES - 1 - i : i);
  return (int)(word >> bit % (8 * IN_WORD_BYTES)) & MAX_CODE(IN, c);
}

/* Writes a block's `size` bytes, less those beyond the `room` that is left in the row. */
INLINE void store_words_x1(global uchar *to, int size, int room, const uint *words)
{
  UNROLLED (j, 0, OUT_BLOCK_WORDS) {
    if (4 * j + 4 <= size && 4 * j + 4 <= room && (size_t)to % 4 == 0) {
      ((global uint *)to)[j] = words[j];
    } else {
      UNROLLED (i, 0, 4)
        if (4 * j + i < size && 4 * j + i < room)
          to[4 * j + i] = (uchar)(words[j] >> 8 * i);
    }
  }
}

INLINE int load_for_line_x1(constant Arguments *a, global const uchar *row, int c, int block, int k)
{
  return load_sample_x1(a, row, c, block, k);
}

INLINE float load_from_line_x1(global const float *from, int count, int k)
{
  return from[k];
}

INLINE void store_in_line_x1(global float *to, int count, const float *values)
{
  UNROLLED (k, 0, BLOCK_W)
    if (k < count)
      to[k] = values[k];
}

/* The scaled sample `x` of a line. */
INLINE float scale_horizontally_x1(global const float *line, global const int *firsts, global const float *weights,
                                   int taps, int x)
{
  global const float *from = line + firsts[x];
  float4 sum = 0.0F;

  for (int start = 0; start < taps; start += TAPS_PER_SUM) {
    float4 part = 0.0F;
    for (int t = start; t < taps && t < start + TAPS_PER_SUM; t += TAP_GROUP)
      part += vload4(0, from + t) * vload4(0, weights + HORIZONTAL_WEIGHT(x, t, taps));
    sum += part;
  }
  return (sum.x + sum.y) + (sum.z + sum.w);
}

/* Memory access for ROW_LANES neighbouring blocks at a time, one in each lane of a vector. It checks no edges.
 *
 * The files that hold the arithmetic are compiled a second time on top of this one, under the names below.
 */

#undef Real
#undef Whole
#undef Word
#undef TO_REAL
#undef TO_WHOLE
#undef AS_WORD
#undef LANE_INDEX
#undef AT_EDGES
#define Real float8
#define Whole int8
#define Word uint8
#define TO_REAL(v) __builtin_convertvector(v, float8)
#define TO_WHOLE(v) __builtin_convertvector(v, int8)
#define AS_WORD(v) as_uint8(v)
#define LANE_INDEX ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#define AT_EDGES 0

#define Codes WideCodes
#define Window WideWindow
#define apply_curve wide_apply_curve
#define apply_row wide_apply_row
#define convert_block wide_convert_block
#define scale_horizontally wide_scale_horizontally
#define scale_vertically wide_scale_vertically
#define finish_scaled_block wide_finish_scaled_block
#define load_real wide_load_real
#define load_sample wide_load_sample
#define load_window wide_load_window
#define mix_colour wide_mix_colour
#define mix_fixed wide_mix_fixed
#define to_fixed_codes wide_to_fixed_codes
#define raise wide_raise
#define reduce_columns wide_reduce_columns
#define reduce_rows wide_reduce_rows
#define relight wide_relight
#define spread_columns wide_spread_columns
#define spread_rows wide_spread_rows
#define store_block wide_store_block
#define store_plane wide_store_plane
#define store_in_line wide_store_in_line
#define load_for_line wide_load_for_line
#define add_row wide_add_row
#define sum_rows wide_sum_rows
#define store_words wide_store_words
#define to_codes wide_to_codes

INLINE int8 extract_sample(uint8 word, int c, int bit)
{
  return as_int8((IN_BIG_ENDIAN ? SWAP_BYTES(word, IN_WORD_BYTES) : word) >> bit % 32) & MAX_CODE(IN, c);
}

INLINE int8 load_sample(const Arguments *a, global const uchar *row, int c, int block, int k)
{
  int samples = BLOCK_W / FACTOR_X(IN, c), size = BLOCK_BYTES(IN, PLANE_OF(IN, c));
  int neighbour = (k + 4 * samples) / samples - 4, bit = BIT_IN_BLOCK(IN, c, k - neighbour * samples);

  return extract_sample(load_word(row + (long)block * size + neighbour * size, size, bit / 32), c, bit);
}

INLINE void store_words(global uchar *to, int size, int room, const uint8 *words)
{
  if (size == 1)
    *(global LooseBytes8 *)to = __builtin_convertvector(words[0], uchar8);
  else if (size == 2)
    *(global LooseShorts8 *)to = __builtin_convertvector(words[0], ushort8);
  else if (size == 4)
    *(global LooseWords8 *)to = words[0];
  else
    store_words_apart(to, size, words, 4);
}

INLINE float8 load_real(global const float *from, int count, int k)
{
  return as_float8(load_word((global const uchar *)from, 4 * count, k));
}

/* Filtering down treats all columns alike, so pixels of one word each need not be sorted into blocks and back. */
#define LINES_IN_ORDER (!IN_SUBSAMPLED && IN_PLANES == 1 && GROUP_BYTES(IN, 0) == 4 && GROUP_SAMPLES(IN, 0) == 1)

INLINE int8 load_for_line(const Arguments *a, global const uchar *row, int c, int block, int k)
{
  if (LINES_IN_ORDER)
    return extract_sample(load_word(row + 4 * ((long)block * BLOCK_W + k * ROW_LANES), 4, 0), c,
                          BIT_IN_GROUP(IN, c, 0));
  return load_sample(a, row, c, block, k);
}

INLINE void store_in_line(global float *to, int count, const float8 *values)
{
  uint8 words[MAX_BLOCK_WORDS];

  UNROLLED (k, 0, BLOCK_W) {
    words[k] = as_uint8(values[k]);
    if (LINES_IN_ORDER)
      ((global LooseWords8 *)to)[k] = words[k];
  }
  if (!LINES_IN_ORDER)
    store_words((global uchar *)to, 4 * count, 0, words);
}

INLINE float8 load_real_halves(global const float *low, global const float *high)
{
  return JOIN(*(global const LooseReals4 *)low, *(global const LooseReals4 *)high);
}

INLINE float8 add_pairs(float8 a, float8 b)
{
  return EVEN_WORDS(a, b) + ODD_WORDS(a, b);
}

INLINE void sum_taps(global const float *line, global const int *firsts, global const float8 *weights, int taps,
                     float8 *sum)
{
  UNROLLED (i, 0, 4)
    sum[i] = load_real_halves(line + firsts[i], line + firsts[i + 4]) * weights[i];
  NOT_UNROLLED
  for (int t = TAP_GROUP; t < taps; t += TAP_GROUP)
    UNROLLED (i, 0, 4)
      sum[i] = fma(load_real_halves(line + t + firsts[i], line + t + firsts[i + 4]), weights[t + i], sum[i]);
}

/* Eight scaled samples of a line, each summed in the same order as a single one. */
INLINE float8 scale_horizontally(global const float *line, global const int *firsts, global const float8 *weights,
                                 int taps, bool in_parts)
{
  float8 sum[4] = {0.0F, 0.0F, 0.0F, 0.0F}, part[4];

  for (int t = 0; in_parts && t < taps; t += TAPS_PER_SUM) {
    sum_taps(line + t, firsts, weights + t, min(taps - t, TAPS_PER_SUM), part);
    UNROLLED (i, 0, 4)
      sum[i] += part[i];
  }
  if (!in_parts)
    sum_taps(line, firsts, weights, taps, sum);
  return add_pairs(add_pairs(sum[0], sum[1]), add_pairs(sum[2], sum[3]));
}

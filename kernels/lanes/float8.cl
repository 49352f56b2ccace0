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

typedef uchar8 __attribute__((aligned(1), may_alias)) LooseBytes8;
typedef ushort8 __attribute__((aligned(1), may_alias)) LooseShorts8;
typedef uint4 __attribute__((aligned(1), may_alias)) LooseWords4;
typedef uint8 __attribute__((aligned(1), may_alias)) LooseWords8;
typedef float4 __attribute__((aligned(4))) LooseReals4;

#define SHUFFLE __builtin_shufflevector
#define JOIN(low, high) SHUFFLE(low, high, 0, 1, 2, 3, 4, 5, 6, 7)

/* These four keep to the halves of a vector, which makes each one instruction. */
#define LOW_WORDS(a, b) SHUFFLE(a, b, 0, 8, 1, 9, 4, 12, 5, 13)
#define HIGH_WORDS(a, b) SHUFFLE(a, b, 2, 10, 3, 11, 6, 14, 7, 15)
#define EVEN_WORDS(a, b) SHUFFLE(a, b, 0, 2, 8, 10, 4, 6, 12, 14)
#define ODD_WORDS(a, b) SHUFFLE(a, b, 1, 3, 9, 11, 5, 7, 13, 15)

INLINE uint8 load_halves(global const uchar *low, int distance)
{
  return JOIN(*(global const LooseWords4 *)low, *(global const LooseWords4 *)(low + distance));
}

INLINE void transpose(uint8 *v)
{
  uint8 even01 = EVEN_WORDS(v[0], v[1]), odd01 = ODD_WORDS(v[0], v[1]);
  uint8 even23 = EVEN_WORDS(v[2], v[3]), odd23 = ODD_WORDS(v[2], v[3]);
  v[0] = EVEN_WORDS(even01, even23);
  v[1] = EVEN_WORDS(odd01, odd23);
  v[2] = ODD_WORDS(even01, even23);
  v[3] = ODD_WORDS(odd01, odd23);
}

/* The first of the four words that move together with word `j`. They stay inside any block but one of 12 bytes. */
INLINE int quad_start(int size, int j)
{
  return size < 16 ? 0 : j / 4 * 16 + 16 <= size ? j / 4 * 4 : size / 4 - 4;
}

/* The 32-bit word `j` of four blocks of `size` bytes, and of four more that start `apart` blocks on. */
INLINE uint8 load_word_apart(global const uchar *from, int size, int j, int apart)
{
  if (size == 4)
    return load_halves(from, apart * size);
  if (size == 8) {
    uint8 a = load_halves(from, apart * size), b = load_halves(from + 16, apart * size);
    return j ? ODD_WORDS(a, b) : EVEN_WORDS(a, b);
  }
  int start = quad_start(size, j);
  uint8 v[4];
  UNROLLED (i, 0, 4)
    v[i] = load_halves(from + i * size + 4 * start, apart * size);
  transpose(v);
  return j == start ? v[0] : j == start + 1 ? v[1] : j == start + 2 ? v[2] : v[3];
}

/* The 32-bit word `j` of each block of `size` bytes. */
INLINE uint8 load_word(global const uchar *from, int size, int j)
{
  if (size == 1)
    return __builtin_convertvector(*(global const LooseBytes8 *)from, uint8);
  if (size == 2)
    return __builtin_convertvector(*(global const LooseShorts8 *)from, uint8);
  return size == 4 ? *(global const LooseWords8 *)from : load_word_apart(from, size, j, 4);
}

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

/* The reverse of load_word_apart(). Blocks of 3, 6 or 12 bytes spill into their right neighbour, which has to be
 * written afterwards. */
INLINE void store_words_apart(global uchar *to, int size, const uint8 *words, int apart)
{
  global uchar *far = to + apart * size;

  if (size == 4) {
    *(global LooseWords4 *)to = words[0].lo;
    *(global LooseWords4 *)far = words[0].hi;
  } else if (size == 8) {
    uint8 low = LOW_WORDS(words[0], words[1]), high = HIGH_WORDS(words[0], words[1]);
    ((global LooseWords4 *)to)[0] = low.lo;
    ((global LooseWords4 *)to)[1] = high.lo;
    ((global LooseWords4 *)far)[0] = low.hi;
    ((global LooseWords4 *)far)[1] = high.hi;
  } else {
    UNROLLED (quad, 0, (MAX_BLOCK_WORDS + 3) / 4) {
      if (16 * quad >= size)
        continue;
      int start = quad_start(size, 4 * quad);
      uint8 v[4];
      UNROLLED (i, 0, 4)
        v[i] = words[4 * (start + i) < size ? start + i : 0];
      transpose(v);
      UNROLLED (i, 0, ROW_LANES)
        *(global LooseWords4 *)((i < 4 ? to : far) + i % 4 * size + 4 * start) = i < 4 ? v[i % 4].lo : v[i % 4].hi;
    }
  }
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

#ifdef __AVX2__
typedef char __attribute__((vector_size(32))) Bytes32;

/* Clamps four samples to a byte each and joins them, in a third of the instructions that plain code takes. */
#define PACK_BYTES pack_bytes
INLINE uint8 pack_bytes(const int8 *s)
{
  Bytes32 v =
      __builtin_ia32_packuswb256(__builtin_ia32_packssdw256(s[0], s[1]), __builtin_ia32_packssdw256(s[2], s[3]));
  return __builtin_astype(SHUFFLE(v, v, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15, 16, 20, 24, 28, 17, 21,
                                  25, 29, 18, 22, 26, 30, 19, 23, 27, 31),
                          uint8);
}
#endif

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

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Asks for the memory below a vector of blocks, which the same core will most likely convert next.
 *
 * A row of blocks starts up to a dozen short runs of memory, and the processor's own prefetcher is late for each.
 * Stores stay ordinary ones: non-temporal stores help some processors, and slow others down badly.
 */

#define CACHE_LINE_BYTES 64

INLINE void prefetch_bytes(global const uchar *from, int bytes)
{
#ifdef __x86_64__
  UNROLLED (line, 0, (bytes + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES)
    __builtin_prefetch((const void *)(size_t)(from + line * CACHE_LINE_BYTES));
#endif
}

INLINE void prefetch_below(constant Arguments *a, const Planes *planes, int block, int block_row, int lanes)
{
  UNROLLED (plane, 0, IN_PLANES) {
    int rows = BLOCK_ROWS(IN, plane), size = BLOCK_BYTES(IN, plane);
    /* Chroma that is filtered up has been read one row ahead already. */
    int first = (block_row + 1) * rows + (rows < BLOCK_H && !KEEPS_CHROMA_Y);
    UNROLLED (y, 0, BLOCK_H)
      if (y < rows)
        prefetch_bytes(NEAREST_INPUT_ROW(a, planes, plane, first + y) + (long)block * size, lanes * size);
  }
  UNROLLED (plane, 0, OUT_PLANES) {
    int rows = BLOCK_ROWS(OUT, plane), size = BLOCK_BYTES(OUT, plane);
    UNROLLED (y, 0, BLOCK_H)
      if (y < rows)
        prefetch_bytes(NEAREST_OUTPUT_ROW(a, planes, plane, (block_row + 1) * rows + y) + (long)block * size,
                       lanes * size);
  }
}

/* The same for a scaler: the input rows from `first` to before `end`, in the planes of one grid. */
INLINE void prefetch_rows(constant Arguments *a, const Planes *planes, bool from_chroma, int first, int end, int block)
{
  ROLLED
  for (int y = first; y < end; y++)
    UNROLLED (plane, 0, IN_PLANES)
      if (!IN_SUBSAMPLED || from_chroma == (plane == PLANE_OF(IN, 1) || plane == PLANE_OF(IN, 2)))
        prefetch_bytes(input_row(a, planes, plane, y) + (long)block * BLOCK_BYTES(IN, plane),
                       FLOAT_LANES * BLOCK_BYTES(IN, plane));
}

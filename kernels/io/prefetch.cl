/* Asks for the memory below a vector of blocks, which the same core will most likely convert next.
 *
 * A row of blocks starts up to a dozen short runs of memory, and the processor's own prefetcher is late for each.
 * Addresses beyond the frame do no harm: a prefetch reads nothing and cannot fault.
 */

#define CACHE_LINE_BYTES 64

INLINE void prefetch_rows(global const uchar *plane, ByteOffset stride, int first_row, int rows, long start, int bytes)
{
#ifdef __x86_64__
  UNROLLED (y, 0, BLOCK_H)
    UNROLLED (line, 0, (bytes + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES)
      if (y < rows)
        __builtin_prefetch(
            (const void *)((size_t)plane + (size_t)((first_row + y) * stride + start + line * CACHE_LINE_BYTES)));
#endif
}

INLINE void prefetch_below(const Arguments *a, const Planes *planes, int block, int block_row, int lanes)
{
  UNROLLED (plane, 0, IN_PLANES) {
    int rows = BLOCK_ROWS(IN, plane), size = BLOCK_BYTES(IN, plane);
    /* Chroma that is filtered up has been read one row ahead already. */
    int ahead = rows < BLOCK_H && !KEEPS_CHROMA_Y;
    prefetch_rows(planes->in[plane], a->in[plane].stride, (block_row + 1) * rows + ahead, rows, (long)block * size,
                  lanes * size);
  }
  UNROLLED (plane, 0, OUT_PLANES) {
    int rows = BLOCK_ROWS(OUT, plane), size = BLOCK_BYTES(OUT, plane);
    prefetch_rows(planes->out[plane], a->out[plane].stride, (block_row + 1) * rows, rows, (long)block * size,
                  lanes * size);
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the work-items of one tile of a GPU's scaler share: see entry/tiles.cl. */

/* Shares the numbers from `first` to before `end` among the work-items of a tile. */
#define EACH_OF(i, first, end)                                                                                         \
  ROLLED                                                                                                               \
  for (int i = (first) + (int)get_local_id(0); i < (end); i += (int)get_local_size(0))

#define SUM_OF_VECTOR(v) SUM_OF_FOUR((v).x, (v).y, (v).z, (v).w)

/* The tile's samples that a horizontal filter gives: the first, the end, and where the tile starts. */
INLINE int3 tile_samples(constant Arguments *a, constant FilterArguments *filter, int line_row)
{
  int width = a->tile_blocks * OUT_COLUMNS(line_row), left = (int)get_group_id(0) * width;
  return (int3)(max(left, filter->start), min(left + width, filter->start + filter->count), left);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the overlays at a place in the output. */

/* `y` counts the rows of the field. */
INLINE void load_layer(constant Arguments *a, const Planes *planes, int x, int y, float *layer)
{
  global const OverlayPlace *places = (global const OverlayPlace *)(planes->overlays + 1);
  int row = y * a->row_step + a->first_row;

  UNROLLED (c, 0, 4)
    layer[c] = 0.0F;
  ROLLED
  for (int i = 0; i < planes->overlays->count; i++) {
    int across = x - places[i].x, down = row - places[i].y;
    if (across >= 0 && across < places[i].width && down >= 0 && down < places[i].height)
      add_to_layer(layer,
                   (global const ushort *)planes->overlays + 4 * (places[i].first + down * places[i].stride + across),
                   places[i].alpha_scale);
  }
}

INLINE float layer_alpha(constant Arguments *a, const Planes *planes, int x, int y)
{
  float layer[4];

  load_layer(a, planes, x, y, layer);
  return layer[3];
}

/* For a pixel that chroma down reads, which may lie beyond the picture's edge. */
INLINE void load_nearest_layer(constant Arguments *a, const Planes *planes, int x, int y, float *layer)
{
  load_layer(a, planes, max(min(x, a->right - 1), a->left), max(min(y, a->bottom - 1), a->top), layer);
}

INLINE bool overlays_reach_block(constant Arguments *a, const Planes *planes, int block, int block_row)
{
  global const OverlayPlace *places = (global const OverlayPlace *)(planes->overlays + 1);
  int left = block * BLOCK_W - DOWN_LEFT, right = (block + 1) * BLOCK_W;
  int top = (block_row * BLOCK_H - DOWN_TOP) * a->row_step, bottom = (block_row + 1) * BLOCK_H * a->row_step;
  bool reach = false;

  ROLLED
  for (int i = 0; i < planes->overlays->count; i++)
    reach |= places[i].x < right && places[i].x + places[i].width > left && places[i].y < bottom &&
             places[i].y + places[i].height > top;
  return reach;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "overlays.h"

#include "kernels/arithmetic.h"
#include <string.h>

/* NULL if the overlay has no such row. */
static const guint16 *row_of(const GstClcscOverlay *overlay, gint y)
{
  const GstClcscPlane *plane = overlay->picture->frame.planes;
  gssize row = y - overlay->place.y;

  return row >= 0 && row < overlay->place.height ? (const guint16 *)(plane->data + row * plane->stride) : NULL;
}

static void widen(GstClcscColumns *columns, const OverlayPlace *place)
{
  columns->left = columns->left < columns->right ? MIN(columns->left, place->x) : place->x;
  columns->right = MAX(columns->right, place->x + place->width);
}

GstClcscColumns gst_clcsc_overlays_draw_row(const GArray *overlays, gint y, GstClcscLayer *layers)
{
  const GstClcscOverlay *first = (const GstClcscOverlay *)overlays->data, *end = first + overlays->len;
  GstClcscColumns columns = {0};

  for (const GstClcscOverlay *overlay = first; overlay < end; overlay++)
    if (row_of(overlay, y))
      widen(&columns, &overlay->place);
  memset(layers + columns.left, 0, (gsize)(columns.right - columns.left) * sizeof *layers);
  for (const GstClcscOverlay *overlay = first; overlay < end; overlay++) {
    const guint16 *argb = row_of(overlay, y);
    for (gssize x = 0; argb && x < overlay->place.width; x++)
      if (argb[4 * x] > 0)
        add_to_layer(layers[overlay->place.x + x].at, &argb[4 * x], overlay->place.alpha_scale);
  }
  return columns;
}

void gst_clcsc_overlays_mark_row(const GArray *overlays, gint y, guint8 *marks)
{
  for (guint i = 0; i < overlays->len; i++) {
    const GstClcscOverlay *overlay = &g_array_index(overlays, GstClcscOverlay, i);
    const guint16 *argb = row_of(overlay, y);
    if (!argb)
      continue;
    guint8 *to = marks + overlay->place.x;
    for (gssize x = 0, width = overlay->place.width; x < width; x++)
      to[x] |= argb[4 * x] > 0;
  }
}

void gst_clcsc_overlays_lay_over_row(const GArray *overlays, gint y, const UnderOverlays *picture, gfloat *const rgb[3],
                                     const gfloat *alpha, gint left, GstClcscLayer *layers)
{
  GstClcscColumns columns = gst_clcsc_overlays_draw_row(overlays, y, layers);

  for (gint x = columns.left - left; x < columns.right - left; x++) {
    const gfloat *layer = layers[left + x].at;
    if (layer[3] == 0)
      continue;
    gfloat pixel[] = {rgb[0][x], rgb[1][x], rgb[2][x], alpha ? alpha[x] : 0, layer[0], layer[1], layer[2], layer[3]};
    LANES(lay_under_overlays)(picture, pixel);
    for (gint c = 0; c < 3; c++)
      rgb[c][x] = pixel[c];
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "touched.h"

#include "kernels/arithmetic.h"
#include "rows/overlays.h"
#include <string.h>

enum { FILTER_REACH = 3 };

/* The components that share a plane and a grid, and so are touched in the same places. */
typedef struct {
  guint members; /* a bit for each */
  gboolean fills_plane;
  gint factor, group_samples, group_bytes;
  gint first_tap, last_tap; /* the pixels that a sample is made from, counted from its own first */
  guint8 masks[GST_CLCSC_MAX_GROUP_PIXELS][GST_CLCSC_MAX_GROUP_BYTES]; /* the bits of each sample in its group */
} Components;

static void add_component(Components *set, const GstClcscLayout *layout, gint c)
{
  const GstClcscComponent *component = &layout->components[c];

  set->members |= 1U << c;
  for (gint k = 0; k < set->group_samples; k++) {
    if (layout->is_float)
      memset(set->masks[k] + component->bits[k] / 8, 0xff, sizeof(gfloat));
    else
      gst_clcsc_layout_write(layout, set->masks[k], c, k, (1U << component->depth) - 1);
  }
}

static Components components_with(const GstClcscLayout *layout, gint c, const ChromaWeights *across)
{
  const GstClcscComponent *given = &layout->components[c];
  GstClcscGroup group = layout->groups[given->plane];
  Components set = {0, TRUE, given->factor_x, group.pixels / given->factor_x, group.bytes};

  for (gint other = 0; other < layout->n_components; other++) {
    if (layout->components[other].plane == given->plane && layout->components[other].factor_x == set.factor)
      add_component(&set, layout, other);
    else if (layout->components[other].plane == given->plane)
      set.fills_plane = FALSE;
  }
  for (gint pixel = 1 - set.factor; pixel < set.factor; pixel++) {
    if (across->down[FILTER_REACH + pixel] != 0) {
      set.first_tap = MIN(set.first_tap, pixel);
      set.last_tap = MAX(set.last_tap, pixel);
    }
  }
  return set;
}

/* The output is read only where samples share a byte, since that is very slow in some memory. */
static void copy_samples(const Components *set, guint8 *to, const guint8 *from, gint first, gint end)
{
  gssize size = set->group_bytes;

  if (set->fills_plane && set->group_samples == 1) {
    memcpy(to + first * size, from + first * size, (gsize)((end - first) * size));
    return;
  }
  for (gint x = first; x < end; x++) {
    const guint8 *mask = set->masks[x % set->group_samples];
    for (gssize i = 0, at = x / set->group_samples * size; i < size; i++, at++)
      if (mask[i])
        to[at] = mask[i] == 0xff ? from[at] : (guint8)((to[at] & ~mask[i]) | (from[at] & mask[i]));
  }
}

/* Takes the marked pixels run by run. */
static void copy_row(const Components *set, guint8 *to, const guint8 *from, const guint8 *marks, gint width)
{
  gint count = gst_clcsc_divide_up(width, set->factor);

  for (const guint8 *start, *end = marks; (start = memchr(end, 1, (gsize)(marks + width - end)));) {
    end = memchr(start, 0, (gsize)(marks + width + 1 - start));
    gint first = gst_clcsc_divide_up(MAX((gint)(start - marks) - set->last_tap, 0), set->factor);
    copy_samples(set, to, from, first, MIN(((gint)(end - marks) - 1 - set->first_tap) / set->factor + 1, count));
  }
}

static void cover_alpha(const GstClcscLayout *layout, guint8 *row, const GArray *overlays, gint y, gint width)
{
  g_autofree GstClcscLayer *layers = g_new(GstClcscLayer, (gsize)width);
  GstClcscColumns columns = gst_clcsc_overlays_draw_row(overlays, y, layers);
  gint most = (1 << layout->components[GST_CLCSC_ALPHA].depth) - 1;

  for (gint x = columns.left; x < columns.right; x++) {
    gint code = layers[x].at[3] > 0 ? (gint)gst_clcsc_layout_read(layout, row, GST_CLCSC_ALPHA, x) : most;
    if (code < most)
      gst_clcsc_layout_write(layout, row, GST_CLCSC_ALPHA, x, (guint)alpha_under_overlays(code, most, layers[x].at[3]));
  }
}

void gst_clcsc_copy_touched(const GstClcscBand *band, const GstClcscPlane *made, const GArray *overlays,
                            GstClcscRowRange rows)
{
  const GstClcscLayout *layout = &band->pass->out.layout;
  GstClcscField field = gst_clcsc_scan_field(band->pass->out.scan, band->field_index);
  ChromaWeights across = gst_clcsc_pass_chroma_weights(band->pass, HORIZONTAL, field),
                down = gst_clcsc_pass_chroma_weights(band->pass, VERTICAL, field);
  gint width = band->pass->out.info.width;
  g_autofree guint8 *marks = g_malloc((gsize)width + 1); /* the last ends any run */
  guint copied = 0;

  for (gint c = 0; c < layout->n_components; c++) {
    if (copied & 1U << c)
      continue;
    gint plane = layout->components[c].plane, factor = gst_clcsc_layout_plane_factor(layout, plane);
    gint end = MIN(gst_clcsc_divide_up(rows.end, factor), band->out[plane].rows);
    Components set = components_with(layout, c, &across);

    copied |= set.members;
    for (gint y = rows.first / factor; y < end; y++) {
      guint8 *from = made[plane].data + (gssize)y * made[plane].stride;
      memset(marks, 0, (gsize)width + 1);
      for (gint row = 1 - factor; row < factor; row++)
        if (factor == 1 || down.down[FILTER_REACH + row] != 0)
          gst_clcsc_overlays_mark_row(overlays, gst_clcsc_field_row_in_frame(field, y * factor + row), marks);
      if (set.members & 1U << GST_CLCSC_ALPHA)
        cover_alpha(layout, from, overlays, gst_clcsc_field_row_in_frame(field, y), width);
      copy_row(&set, band->out[plane].data + (gssize)y * band->out[plane].stride, from, marks, width);
    }
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "touched.h"

#include "kernels/arithmetic.h"
#include "rows/overlays.h"
#include <string.h>

enum { MOST_GROUP_BYTES = 16, FILTER_REACH = 3 };

/* The bits of one sample in its group. */
typedef struct {
  guint8 mask[MOST_GROUP_BYTES];
  gint first, end; /* the bytes that have any */
} SampleBits;

/* One component on its way to the output. */
typedef struct {
  const guint8 *from;
  guint8 *to;
  gint factor, group_samples, group_bytes;
  const gfloat *weights; /* of the pixels from FILTER_REACH left of a sample's first */
  SampleBits samples[GST_CLCSC_MAX_GROUP_PIXELS];
} Component;

static Component describe_component(const GstClcscLayout *layout, gint c, const ChromaWeights *across)
{
  static const gfloat alone[2 * FILTER_REACH + 1] = {[FILTER_REACH] = 1};
  const GstClcscComponent *given = &layout->components[c];
  GstClcscGroup group = layout->groups[given->plane];
  Component component = {.factor = given->factor_x,
                         .group_samples = group.pixels / given->factor_x,
                         .group_bytes = group.bytes,
                         .weights = gst_clcsc_is_chroma(c) ? across->down : alone};

  for (gint k = 0; k < component.group_samples; k++) {
    SampleBits *bits = &component.samples[k];
    if (layout->is_float)
      memset(bits->mask + given->bits[k] / 8, 0xff, sizeof(gfloat));
    else
      gst_clcsc_layout_write(layout, bits->mask, c, k, (1U << given->depth) - 1);
    for (gint i = 0; i < group.bytes; i++) {
      bits->first += bits->end == 0 && !bits->mask[i];
      bits->end = bits->mask[i] ? i + 1 : bits->end;
    }
  }
  return component;
}

static gboolean is_touched(const Component *component, const guint8 *marks, gint x)
{
  guint8 any = 0;

  for (gint pixel = 1 - component->factor; pixel < component->factor; pixel++)
    any |= component->weights[FILTER_REACH + pixel] != 0 ? marks[x * component->factor + pixel] : 0;
  return any;
}

/* The output is read only where samples share a byte, since that is very slow in some memory. */
static void copy_row(const Component *component, const guint8 *marks, GstClcscColumns columns, gint width)
{
  gint end = gst_clcsc_divide_up(MIN(columns.right + FILTER_REACH, width), component->factor);

  for (gint x = columns.left / component->factor; x < end; x++) {
    if (!is_touched(component, marks, x))
      continue;
    gint group = component->group_samples == 1 ? x : x / component->group_samples;
    const SampleBits *bits = &component->samples[x - group * component->group_samples];
    const guint8 *from = component->from + (gssize)group * component->group_bytes;
    guint8 *to = component->to + (gssize)group * component->group_bytes;
    for (gint i = bits->first; i < bits->end; i++)
      to[i] = bits->mask[i] == 0xff ? from[i] : (guint8)((to[i] & ~bits->mask[i]) | (from[i] & bits->mask[i]));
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
  g_autofree guint8 *padded = g_malloc0((gsize)width + (gsize)2 * FILTER_REACH);
  guint8 *marks = padded + FILTER_REACH;

  for (gint c = 0; c < layout->n_components; c++) {
    gint plane = layout->components[c].plane, factor = gst_clcsc_layout_plane_factor(layout, plane);
    gint end = MIN(gst_clcsc_divide_up(rows.end, factor), band->out[plane].rows);
    Component component = describe_component(layout, c, &across);

    for (gint y = rows.first / factor; y < end; y++) {
      guint8 *from = made[plane].data + (gssize)y * made[plane].stride;
      GstClcscColumns columns = {0};
      for (gint row = 1 - factor; row < factor; row++)
        if (factor == 1 || down.down[FILTER_REACH + row] != 0)
          gst_clcsc_overlays_mark_row(overlays, gst_clcsc_field_row_in_frame(field, y * factor + row), marks, &columns);
      if (c == GST_CLCSC_ALPHA)
        cover_alpha(layout, from, overlays, gst_clcsc_field_row_in_frame(field, y), width);
      component.from = from;
      component.to = band->out[plane].data + (gssize)y * band->out[plane].stride;
      copy_row(&component, marks, columns, width);
      memset(marks + columns.left, 0, (gsize)(columns.right - columns.left));
    }
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "samples.h"

enum { CACHE_LINE_BYTES = 64 };

GstClcscRowForm gst_clcsc_row_form_of(const GstClcscLayout *layout, gint plane)
{
  if (layout->big_endian)
    return GST_CLCSC_ROW_SWAPPED;
  return layout->groups[plane].bytes == 3 && layout->groups[plane].pixels == 1 ? GST_CLCSC_ROW_WIDENED
                                                                               : GST_CLCSC_ROW_PLAIN;
}

const guint8 *gst_clcsc_row_in_form(const GstClcscImage *image, gint plane, const guint8 *row, guint8 *spare,
                                    const GstClcscLoops *loops)
{
  const GstClcscLayout *layout = &image->layout;
  GstClcscRowForm form = gst_clcsc_row_form_of(layout, plane);

  if (form == GST_CLCSC_ROW_SWAPPED)
    loops->swap_bytes(spare, row, layout->word_bytes,
                      (gint)gst_clcsc_layout_row_bytes(layout, plane, image->info.width) / layout->word_bytes);
  else if (form == GST_CLCSC_ROW_WIDENED)
    loops->widen_pixels(spare, row, image->info.width);
  return form == GST_CLCSC_ROW_PLAIN ? row : spare;
}

gsize gst_clcsc_spare_row_bytes(const GstClcscImage *image, gint plane)
{
  return MAX(gst_clcsc_layout_row_bytes(&image->layout, plane, image->info.width), (gsize)image->info.width * 4);
}

/* Whether the group is equal parts of whole words, with a sample at the same place in each. YUY2's luma is. */
static gboolean is_evenly_spaced(const GstClcscSampleLayout *samples)
{
  gint part_bits = 8 * samples->step / samples->count;

  for (gint k = 1; k < samples->count; k++)
    if (samples->bits[k] != samples->bits[0] + k * part_bits)
      return FALSE;
  return samples->step % (samples->count * samples->word_bytes) == 0;
}

GstClcscSampleLayout gst_clcsc_sample_layout_of(const GstClcscLayout *layout, gint c)
{
  const GstClcscComponent *component = &layout->components[c];
  GstClcscGroup group = layout->groups[component->plane];
  GstClcscSampleLayout samples = {
      gst_clcsc_row_form_of(layout, component->plane) == GST_CLCSC_ROW_WIDENED ? 4 : group.bytes,
      group.pixels / component->factor_x, .word_bytes = layout->word_bytes, .max_code = (1 << component->depth) - 1};

  for (gint k = 0; k < samples.count; k++)
    samples.bits[k] = component->bits[k];
  if (is_evenly_spaced(&samples)) {
    samples.step /= samples.count;
    samples.count = 1;
  }
  return samples;
}

void gst_clcsc_prefetch_row(const GstClcscPlane *plane, gint y)
{
  for (gsize at = 0; y >= 0 && y < plane->rows && at < plane->row_bytes; at += CACHE_LINE_BYTES)
    __builtin_prefetch(plane->data + (gssize)y * plane->stride + at, 0, 2);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "deinterlacing.h"

#include "split.h"

static void add_repacking(GstClcscPasses *passes, const GstClcscImage *in, const GstClcscImage *out)
{
  GstVideoRectangle whole = {0, 0, in->info.width, in->info.height};

  gst_clcsc_split_into_passes(passes, in, out, &(GstClcscOptions){.alpha_value = 1, .sdr_white = GST_CLCSC_SDR_WHITE},
                              &(GstClcscGeometry){whole, whole}, NULL);
}

static GstClcscImage as_planes(const GstClcscImage *image)
{
  GstClcscImage planes = gst_clcsc_image_unpacked(image);

  planes.layout = gst_clcsc_layout_of_planes(planes.layout.format, planes.layout.n_components, FALSE);
  return planes;
}

gboolean gst_clcsc_add_deinterlacing(GstClcscPasses *passes, GstClcscImage *image, const GstClcscStoredSize *size,
                                     gboolean for_video_converter, GError **error)
{
  const GstVideoFormatInfo *format = image->info.finfo;
  GstClcscImage stored = *image, made = as_planes(image);
  GstVideoRectangle whole = {0, 0, made.info.width, made.info.height};

  if (!gst_clcsc_image_set_format(&stored, format->format, size->width, size->height, error))
    return FALSE;
  GstClcscPass pass = {GST_CLCSC_OP_DEINTERLACE, as_planes(&stored), made, .geometry = {whole, whole},
                       .reads_single_fields = size->single};
  add_repacking(passes, &stored, &pass.in);
  gst_clcsc_passes_append(passes, &pass);

  if (!for_video_converter) {
    *image = made;
    return TRUE;
  }
  if (!gst_clcsc_image_has_layout(image) &&
      !gst_clcsc_image_set_format(image, format->unpack_format, whole.w, whole.h, error))
    return FALSE;
  add_repacking(passes, &made, image);
  return TRUE;
}

gint gst_clcsc_count_storing_passes(const GstClcscPasses *passes)
{
  for (gint i = 0; i < passes->count; i++)
    if (passes->at[i].operation == GST_CLCSC_OP_DEINTERLACE)
      return i;
  return 0;
}

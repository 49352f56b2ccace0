/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tensor.h"

#include "image/error.h"
#include "image/tensor.h"
#include <math.h>
#include <string.h>

#define WHITE 255.0
#define LARGEST_FLOAT16 65504.0F

static gboolean check_length(const char *name, const GstClcscNumbers *list, GstClcscChannels channels, GError **error)
{
  gint count = gst_clcsc_count_channels(channels);

  return list->count == 1 || list->count == (guint)count ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "%s has %u values, but channels=%s takes %s", name,
                        list->count, gst_clcsc_channel_orders[channels].value_nick, count > 1 ? "1 or 3" : "1");
}

gboolean gst_clcsc_tensor_check_options(const GstVideoInfo *out, const GstClcscOptions *options, GError **error)
{
  const GstClcscTensorFormat *format = gst_clcsc_tensor_format_of(out->finfo);

  if (!check_length("mean", &options->mean, format->channels, error) ||
      !check_length("std", &options->std, format->channels, error))
    return FALSE;
  for (gint channel = 0; channel < gst_clcsc_count_channels(format->channels); channel++) {
    gdouble mean = gst_clcsc_number_for(&options->mean, channel), std = gst_clcsc_number_for(&options->std, channel);
    if (std == 0)
      return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "std has a 0, and values are divided by it");
    if (!((1 + fabs(mean)) / fabs(std) < G_MAXFLOAT / 2))
      return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS,
                            "A mean of %g with a std of %g gives values that no float can hold", mean, std);
  }
  return TRUE;
}

static Matrix normalisation(const GstClcscTensorFormat *format, const GstClcscOptions *options)
{
  static const gdouble bt601_luma[] = {0.299, 0.587, 0.114};
  GstClcscAffine matrix = {0};

  for (gint c = 0; c < 3; c++) {
    gint channel = gst_clcsc_channel_of(format->channels, c);
    gdouble mean = format->data_type == GST_CLCSC_UINT8 ? 0 : gst_clcsc_number_for(&options->mean, channel);
    gdouble std = format->data_type == GST_CLCSC_UINT8 ? 1 / WHITE : gst_clcsc_number_for(&options->std, channel);
    for (gint i = 0; i < 3; i++)
      matrix.at[c][i] = (format->channels == GST_CLCSC_CHANNELS_GRAY ? bt601_luma[i] : i == c) / (WHITE * std);
    matrix.at[c][3] = -mean / std;
  }
  return gst_clcsc_affine_to_floats(matrix, 0);
}

void gst_clcsc_tensor_append_operations(GstClcscOperations *operations, const GstVideoInfo *out,
                                        const GstClcscOptions *options)
{
  const GstClcscTensorFormat *format = gst_clcsc_tensor_format_of(out->finfo);

  /* A whole frame in bytes of RGB is video but for its strides, and keeps video's faster ways. */
  if (!format ||
      (format->data_type == GST_CLCSC_UINT8 && format->channels != GST_CLCSC_CHANNELS_GRAY && !options->scales_objects))
    return;
  gst_clcsc_operations_append(operations, GST_CLCSC_OPERATION(NORMALISE, .normalise = normalisation(format, options)));
  if (format->data_type == GST_CLCSC_FLOAT16)
    gst_clcsc_operations_append(operations, GST_CLCSC_OPERATION(TO_FLOAT16, .to_float16 = {LARGEST_FLOAT16}));
}

IntRow gst_clcsc_tensor_codes(const GstVideoInfo *out, const GstClcscOptions *options, const gdouble rgb[3])
{
  gfloat pixel[4] = {(gfloat)(WHITE * rgb[0]), (gfloat)(WHITE * rgb[1]), (gfloat)(WHITE * rgb[2])};
  GstClcscOperations operations = {0};
  IntRow codes;

  gst_clcsc_tensor_append_operations(&operations, out, options);
  gst_clcsc_operations_run(&operations, pixel);
  memcpy(codes.at, pixel, sizeof pixel);
  for (gint c = 0; c < 3 && !gst_clcsc_layout_of(out->finfo)->is_float; c++)
    codes.at[c] = (gint)lroundf(pixel[c]);
  return codes;
}

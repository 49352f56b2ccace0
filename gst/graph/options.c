/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "options.h"

/* The long names parse in a launch line too, so they are videoconvertscale's. */
const GEnumValue gst_clcsc_methods[] = {
    {GST_CLCSC_METHOD_NEAREST, "Nearest Neighbour", "nearest-neighbour"},
    {GST_CLCSC_METHOD_BILINEAR, "Bilinear (2-tap)", "bilinear"},
    {GST_CLCSC_METHOD_4TAP, "4-tap Sinc", "4-tap"},
    {GST_CLCSC_METHOD_LANCZOS, "Lanczos", "lanczos"},
    {GST_CLCSC_METHOD_BILINEAR2, "Bilinear (multi-tap)", "bilinear2"},
    {GST_CLCSC_METHOD_SINC, "Sinc (multi-tap)", "sinc"},
    {GST_CLCSC_METHOD_HERMITE, "Hermite (multi-tap)", "hermite"},
    {GST_CLCSC_METHOD_SPLINE, "Spline (multi-tap)", "spline"},
    {GST_CLCSC_METHOD_CATROM, "Catmull-Rom (multi-tap)", "catrom"},
    {GST_CLCSC_METHOD_MITCHELL, "Mitchell (multi-tap)", "mitchell"},
    {GST_CLCSC_METHOD_AREA, "Area (multi-tap)", "area"},
    {0},
};

GstClcscOptions *gst_clcsc_options_copy(const GstClcscOptions *from)
{
  GstClcscOptions *options = g_atomic_rc_box_new(GstClcscOptions);

  *options = *from;
  options->input_colorimetry = g_strdup(from->input_colorimetry);
  if (from->converter_config)
    options->converter_config = gst_structure_copy(from->converter_config);
  if (from->lut.entries)
    g_array_ref(from->lut.entries);
  if (from->task_pool)
    gst_object_ref(from->task_pool);
  return options;
}

void gst_clcsc_options_clear(GstClcscOptions *options)
{
  g_clear_pointer(&options->input_colorimetry, g_free);
  gst_clear_structure(&options->converter_config);
  gst_clcsc_lut_clear(&options->lut);
  gst_clear_object(&options->task_pool);
}

void gst_clcsc_options_unref(GstClcscOptions *options)
{
  g_atomic_rc_box_release_full(options, (GDestroyNotify)gst_clcsc_options_clear);
}

void gst_clcsc_options_replace(GstClcscOptions **old, GstClcscOptions *options)
{
  g_atomic_rc_box_acquire(options);
  g_clear_pointer(old, gst_clcsc_options_unref);
  *old = options;
}

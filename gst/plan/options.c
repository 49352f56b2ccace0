#include "options.h"

GstClcscOptions *gst_clcsc_options_copy(const GstClcscOptions *from)
{
  GstClcscOptions *options = g_atomic_rc_box_new(GstClcscOptions);

  *options = *from;
  if (from->converter_config)
    options->converter_config = gst_structure_copy(from->converter_config);
  return options;
}

static void clear_options(gpointer options)
{
  gst_clear_structure(&((GstClcscOptions *)options)->converter_config);
}

void gst_clcsc_options_unref(GstClcscOptions *options)
{
  g_atomic_rc_box_release_full(options, clear_options);
}

void gst_clcsc_options_replace(GstClcscOptions **old, GstClcscOptions *options)
{
  g_atomic_rc_box_acquire(options);
  g_clear_pointer(old, gst_clcsc_options_unref);
  *old = options;
}

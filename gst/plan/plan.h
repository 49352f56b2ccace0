/* A conversion as plain data: two layouts, the colour transform and what happens to chroma.
 * A plan owns nothing, and may be copied. */
#pragma once

#include "chroma.h"
#include "colour.h"
#include "layout.h"
#include "video-info.h"

typedef struct {
  GstVideoInfo in_info, out_info;
  GstClcscOptions options;
  GstClcscLayout in, out;
  GstClcscColour colour;
  gboolean keeps_chroma_x, keeps_chroma_y; /* without the scaler, chroma stays on its grid along this axis */
  gboolean fixed_point;
  guint dithered; /* a bit for each output component */
} GstClcscPlan;

/* Whether input frames are valid output frames as they are. */
gboolean gst_clcsc_plan_is_passthrough(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* Fails with GST_CLCSC_ERROR_UNSUPPORTED for what the kernels lack. */
gboolean gst_clcsc_plan_init(GstClcscPlan *plan, const GstVideoInfo *in, const GstVideoInfo *out,
                             const GstClcscOptions *options, GError **error);

/* Makes the plan anew for other options, at little cost. It fails like gst_clcsc_plan_init(). */
gboolean gst_clcsc_plan_set_options(GstClcscPlan *plan, const GstClcscOptions *options, GError **error);

/* The same conversion, between progressive frames of other sizes. */
GstClcscPlan gst_clcsc_plan_resized(const GstClcscPlan *plan, gint in_width, gint in_height, gint out_width,
                                    gint out_height);

char *gst_clcsc_plan_to_string(const GstClcscPlan *plan);

/* A conversion as plain data: two layouts, the colour transform and the shape of the filters.
 * A plan owns nothing, and may be copied. */
#pragma once

#include "chroma.h"
#include "colour.h"
#include "layout.h"
#include "video-info.h"

typedef enum {
  GST_CLCSC_SHAPE_BLOCKS, /* a work-item for each block: GPUs */
  GST_CLCSC_SHAPE_ROWS,   /* a work-item for each row of blocks, with vectors: CPUs */
} GstClcscShape;

typedef struct {
  GstVideoInfo in_info, out_info;
  GstClcscOptions options;
  GstClcscLayout in, out;
  GstClcscColour colour;
  gboolean keeps_chroma_x, keeps_chroma_y; /* without the scaler, chroma stays on its grid along this axis */
  gboolean fixed_point;
  guint dithered; /* a bit for each output component */
} GstClcscPlan;

/* The pixels that the kernels convert at a time. */
typedef struct {
  gint width, height;
} GstClcscBlock;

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

/* Whether vectors hold 16-bit integers instead of floats: where only chroma is filtered, and fits them exactly. */
gboolean gst_clcsc_plan_has_short_lanes(const GstClcscPlan *plan, GstClcscShape shape);

GstClcscBlock gst_clcsc_plan_block(const GstClcscPlan *plan, GstClcscShape shape);

char *gst_clcsc_plan_to_string(const GstClcscPlan *plan);

/* The program's build options: numbers only, and none that comes from a size, a stride or a coefficient. */
char *gst_clcsc_plan_build_options(const GstClcscPlan *plan, GstClcscShape shape);

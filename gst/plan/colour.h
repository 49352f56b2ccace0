/* What happens to the values of a pixel: one affine transform, with a trip through linear light first if asked. */
#pragma once

#include "light.h"
#include "options.h"

/* Which entries of the matrix can be other than zero. It follows from the formats and modes, never from the
 * colorimetry, so that a new matrix or range needs no new program. */
typedef enum {
  GST_CLCSC_MATRIX_IDENTITY,
  GST_CLCSC_MATRIX_DIAGONAL,
  GST_CLCSC_MATRIX_YUV_TO_YUV,
  GST_CLCSC_MATRIX_YUV_TO_RGB,
  GST_CLCSC_MATRIX_FULL,
} GstClcscMatrixPattern;

typedef struct {
  GstClcscMatrixPattern pattern;
  gdouble centre;        /* subtracted from the input's second and third components first */
  GstClcscAffine matrix; /* to output code values */
  gdouble alpha_scale, alpha_offset;

  gboolean through_light; /* if so these come before `matrix`, in this order */
  GstClcscAffine to_rgb;
  Curve decode;
  GstClcscAffine primaries;
  Curve encode;

  gint border[4]; /* output code values */
} GstClcscColour;

gboolean gst_clcsc_colour_init(GstClcscColour *colour, const GstVideoInfo *in, const GstVideoInfo *out,
                               const GstClcscOptions *options, GError **error);

/* Whether the colorimetry and the options leave every value of one format as it is. */
gboolean gst_clcsc_colour_is_unchanged(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* Converts one pixel's code values, without rounding or clamping. */
void gst_clcsc_colour_apply(const GstClcscColour *colour, gdouble values[4]);

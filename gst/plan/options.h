/* What the user asked of a conversion, beyond the caps. The fields mirror videoconvertscale's properties. */
#pragma once

#include <gst/video/video.h>

typedef enum {
  GST_CLCSC_METHOD_NEAREST,
  GST_CLCSC_METHOD_BILINEAR,
  GST_CLCSC_METHOD_4TAP,
  GST_CLCSC_METHOD_LANCZOS,
  GST_CLCSC_METHOD_BILINEAR2,
  GST_CLCSC_METHOD_SINC,
  GST_CLCSC_METHOD_HERMITE,
  GST_CLCSC_METHOD_SPLINE,
  GST_CLCSC_METHOD_CATROM,
  GST_CLCSC_METHOD_MITCHELL,
} GstClcscMethod;

typedef struct {
  GstVideoDitherMethod dither;
  guint dither_quantization;
  GstVideoResamplerMethod chroma_resampler;
  GstVideoAlphaMode alpha_mode;
  gdouble alpha_value;
  GstVideoChromaMode chroma_mode;
  GstVideoMatrixMode matrix_mode;
  GstVideoGammaMode gamma_mode;
  GstVideoPrimariesMode primaries_mode;

  gboolean scales; /* the size may change, and crop metas apply */
  GstClcscMethod method;
  gdouble envelope, sharpness, sharpen;
  gboolean add_borders;
  guint border_color; /* 0xAARRGGBB */
} GstClcscOptions;

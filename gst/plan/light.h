/* Transfer functions and primaries. */
#pragma once

#include "affine.h"
#include "kernels/io/arguments.h"
#include <gst/video/video.h>

/* The curves from signal to linear light and back. FALSE unless the function is a power with a linear toe. */
gboolean gst_clcsc_light_curves(GstVideoTransferFunction transfer, Curve *decode, Curve *encode);

gdouble gst_clcsc_light_apply_curve(const Curve *curve, gdouble value);

/* Whether both sets are known, and differ. */
gboolean gst_clcsc_light_primaries_differ(GstVideoColorPrimaries a, GstVideoColorPrimaries b);

/* From RGB in one set of primaries to RGB in another, through XYZ. The white point is not adapted. */
GstClcscAffine gst_clcsc_light_convert_primaries(GstVideoColorPrimaries from, GstVideoColorPrimaries to);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A CPU library as a peer. The element `peer` cuts each frame into a band of rows for each thread, and has the library
 * convert each band as a picture by itself. Nobody looks at the result, so the seams do not matter. */
#pragma once

#include <gst/video/video.h>

/* `in` and `out` have the band's planes and size. */
typedef struct {
  GstVideoFrame in, out;
  gpointer kept; /* the library's, from frame to frame; NULL at first, and never freed */
} Band;

/* Each is there if its library is installed, and takes only the formats of its scenarios. */
void convert_with_libyuv(Band *band);
void convert_with_libyuv_bilinear(Band *band);
void convert_with_swscale(Band *band);
void convert_with_zimg(Band *band);

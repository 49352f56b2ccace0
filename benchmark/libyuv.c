/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fastest peer on the CPU. It ignores the matrix and the siting. */
#include "peer.h"

#include <libyuv.h>

#define PLANE(side, p) band->side.data[p], band->side.info.stride[p]
#define SIZE band->in.info.width, band->in.info.height

void convert_with_libyuv(Band *band)
{
  if (GST_VIDEO_FRAME_FORMAT(&band->out) == GST_VIDEO_FORMAT_NV12)
    ARGBToNV12(PLANE(in, 0), PLANE(out, 0), PLANE(out, 1), SIZE);
  else if (GST_VIDEO_FRAME_FORMAT(&band->out) == GST_VIDEO_FORMAT_I420)
    ARGBToI420(PLANE(in, 0), PLANE(out, 0), PLANE(out, 1), PLANE(out, 2), SIZE);
  else if (GST_VIDEO_FRAME_FORMAT(&band->in) == GST_VIDEO_FORMAT_NV12)
    NV12ToARGB(PLANE(in, 0), PLANE(in, 1), PLANE(out, 0), SIZE);
  else
    I420ToARGB(PLANE(in, 0), PLANE(in, 1), PLANE(in, 2), PLANE(out, 0), SIZE);
}

/* It has that filter only for separate planes, so NV12's chroma is split first. */
void convert_with_libyuv_bilinear(Band *band)
{
  int width = band->in.info.width / 2, height = band->in.info.height / 2;

  if (GST_VIDEO_FRAME_FORMAT(&band->in) == GST_VIDEO_FORMAT_I420) {
    I420ToARGBMatrixFilter(PLANE(in, 0), PLANE(in, 1), PLANE(in, 2), PLANE(out, 0), &kYuvH709Constants, SIZE,
                           kFilterBilinear);
    return;
  }
  if (!band->kept)
    band->kept = g_malloc_n((gsize)width * (gsize)height, 2);
  guint8 *u = band->kept, *v = u + (gssize)width * height;
  SplitUVPlane(PLANE(in, 1), u, width, v, width, width, height);
  I420ToARGBMatrixFilter(PLANE(in, 0), u, width, v, width, PLANE(out, 0), &kYuvH709Constants, SIZE, kFilterBilinear);
}

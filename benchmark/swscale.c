/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* FFmpeg's scaler. Its bilinear filter widens as the picture shrinks, and so is clcsc's default. */
#include "peer.h"

#include <libswscale/swscale.h>

void convert_with_swscale(Band *band)
{
  const GstVideoInfo *in = &band->in.info, *out = &band->out.info;
  enum AVPixelFormat format = GST_VIDEO_INFO_IS_RGB(in) ? AV_PIX_FMT_BGR0 : AV_PIX_FMT_NV12;

  if (!band->kept)
    band->kept =
        sws_getContext(in->width, in->height, format, out->width, out->height, format, SWS_BILINEAR, NULL, NULL, NULL);
  if (!band->kept || sws_scale(band->kept, (const guint8 *const *)band->in.data, in->stride, 0, in->height,
                               (guint8 *const *)band->out.data, out->stride) < 0)
    g_error("swscale failed");
}

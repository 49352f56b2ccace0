/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The passes that deinterlace, which come before all others.
 *
 * The first *stores* a frame as plain planes. It runs once for each frame, and up to ten jobs read the result. The
 * second makes a progressive frame of one field, in the same planes, and so knows nothing of formats. */
#pragma once

#include "pass.h"

/* As a GstClcscStoredFrame has them. All zero where there is no deinterlacing. */
typedef struct {
  gint width, height;
  gboolean single;
} GstClcscStoredSize;

/* `image` is the progressive input that the later passes would read, and becomes the one that they do. If they are
 * `for_video_converter`, that has one of GStreamer's formats. Fails with GST_CLCSC_ERROR_UNSUPPORTED. */
gboolean gst_clcsc_add_deinterlacing(GstClcscPasses *passes, GstClcscImage *image, const GstClcscStoredSize *size,
                                     gboolean for_video_converter, GError **error);

/* How many passes come before the one that deinterlaces, or 0 if none does. */
gint gst_clcsc_count_storing_passes(const GstClcscPasses *passes);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs passes one after another, each in the way that suits it. */
#pragma once

#include "bands.h"
#include "video-converter.h"

/* What a pass keeps from frame to frame. It starts zeroed, and is made for the first. */
typedef struct {
  GPtrArray *chains; /* for each field, one for each band */
  GstClcscVideoConverter *video_converter;
} GstClcscKept;

void gst_clcsc_kept_clear(GstClcscKept *kept);

/* `task` has the first of `count` passes, the frame that it reads, and the one that the last writes. There is a `kept`
 * for each. */
gboolean gst_clcsc_run_passes(GstClcscRunner *runner, GstClcscKept *kept, GstClcscTask task, gint count,
                              GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pass that GstVideoConverter does, for the options that we lack. */
#pragma once

#include "bands.h"

typedef struct GstClcscVideoConverter GstClcscVideoConverter;

/* `*kept` starts as NULL, and serves the same pass for the next frame. */
gboolean gst_clcsc_video_converter_run(GstClcscVideoConverter **kept, const GstClcscRunner *runner,
                                       const GstClcscTask *task, GError **error);
void gst_clcsc_video_converter_free(GstClcscVideoConverter *self);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The back end on GstVideoConverter, for the formats and options that a plan is missing. It runs no stages, ignores a
 * turn, and has videoconvert's errors. A job is done when it has been submitted. All jobs of one plan must have the
 * same options. */
#pragma once

#include "graph/backend.h"

/* `allocator` is for the copies that it makes of some frames. */
GstClcscBackend *gst_clcsc_video_converter_backend_new(GstAllocator *allocator);

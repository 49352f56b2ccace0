/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The back end for a plan that is missing something. It gives a job to GstVideoConverter, but that cannot turn or map
 * HDR, and crops only some formats at some places. Such jobs take up to three passes:
 *
 *   GstVideoConverter unpacks -> the back end in C crops, turns and maps -> GstVideoConverter does the rest
 *
 * A job is done when it has been submitted. All jobs of one plan must have the same options. */
#pragma once

#include "graph/backend.h"

GstClcscBackend *gst_clcsc_three_passes_backend_new(GstAllocator *allocator);

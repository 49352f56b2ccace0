/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The back end for a plan that is missing something. It gives a job to GstVideoConverter, but that cannot turn, and
 * crops only some formats at some places. Such jobs take three passes, through frames in the input's unpacked format:
 *
 *   GstVideoConverter unpacks -> the back end in C crops and turns -> GstVideoConverter does the rest
 *
 * A job is done when it has been submitted. All jobs of one plan must have the same options. */
#pragma once

#include "plan/backend.h"

GstClcscBackend *gst_clcsc_three_passes_backend_new(GstAllocator *allocator);

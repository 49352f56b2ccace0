/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pass that deinterlaces. Its task's input holds the own field, and stands in for any frame that the job lacks. */
#pragma once

#include "bands.h"

void gst_clcsc_deinterlace_frame(GstClcscRunner *runner, const GstClcscTask *task);

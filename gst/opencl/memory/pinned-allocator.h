/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Our allocator, with memory that a discrete GPU transfers at full speed. The memory stays mapped, so mapping it never
 * calls OpenCL, and it keeps its context alive. */
#pragma once

#include "cpu/allocator.h"
#include "pinning.h"

/* It holds a reference to `pinning`, and gives ordinary memory when that refuses or has been stopped. */
GstClcscAllocator *gst_clcsc_pinned_allocator_new(GstClcscPinning *pinning);

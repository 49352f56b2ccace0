/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames overlap only in a stream that waits for its device, so these make the device slow. */
#pragma once

#include "faulty.h"
#include "rig.h"

#define SLOW_DEVICE ((Faults){.function = "clEnqueueNDRangeKernel", .delay_ms = 10})
#define HELD_DEVICE ((Faults){.function = "clEnqueueNDRangeKernel", .hangs = TRUE})

/* Frame `number` in a buffer from a pool, which the element may keep past its push. */
GstBuffer *rig_pooled_frame(Rig *rig, guint number);
void rig_push_pooled_frames(Rig *rig, guint first, guint count);

/* Runs a stream flat out on SLOW_DEVICE until its frames have overlapped for a while, and drains it. The harness gets
 * none of them, though `stats` counts them. */
void rig_warm_to_overlap(Rig *rig);

/* After that, these frames are in flight on HELD_DEVICE. */
void rig_hold_frames(Rig *rig, guint first, guint count);

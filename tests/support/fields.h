/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Interlaced clips, and what the deinterlacer must make of them. */
#pragma once

#include "rig.h"

typedef enum { TOP_FIRST, BOTTOM_FIRST, ALTERNATE, N_SCANS } Scan;

/* What goes into make_caps() for it. The order of BOTTOM_FIRST is left to the buffers' flags. */
const char *scan_caps(Scan scan);

/* The picture at a moment, for progressive `info`. Parts of it stand still, flicker, or change wholly. */
Picture *clip_moment(const GstVideoInfo *info, int moment);

/* Field `moment` of a run of such fields from `first` to before `end`, deinterlaced. */
Picture *clip_deinterlaced(const GstVideoInfo *info, Scan scan, int moment, int first, int end);

/* The rig's input as whole progressive frames. */
GstVideoInfo rig_whole_info(const Rig *rig);

/* Frame `number` of the clip, with its timestamps. For ALTERNATE, that is field `number`. */
GstBuffer *clip_buffer(Rig *rig, Scan scan, int number, const Storage *storage);

/* A rig whose downstream takes only progressive frames of the input's format and size, at `rate` frames a second. */
Rig *rig_start_deinterlacing(const char *launch, const char *format, int width, int height, Scan scan, int rate);

void clip_push(Rig *rig, Scan scan, int first, int end);

/* The next output must be what clip_deinterlaced() gives. Returns it. */
GstBuffer *clip_pull(Rig *rig, Scan scan, int moment, int first, int end);

/* Holds each field of a short clip to the reference, exactly. `launch` may be NULL. */
void check_deinterlacing(const char *launch, const char *format, int width, int height, Scan scan,
                         const Storage *storage);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Overlay compositions, such as subtitles that the sink is to draw. GStreamer before 1.28 cannot move them. */
#pragma once

#include "graph/geometry.h"

/* The last composition and what it became, so that downstream can tell when it has stayed the same. Starts zeroed. */
typedef struct {
  GstVideoOverlayComposition *given, *moved;
  GstClcscGeometry geometry;
} GstClcscMovedOverlays;

void gst_clcsc_moved_overlays_clear(GstClcscMovedOverlays *last);

/* Adds `composition` to `output`, moved and turned with the picture, and without what the crop cuts off. */
void gst_clcsc_move_overlays(GstClcscMovedOverlays *last, const GstClcscGeometry *geometry, GstBuffer *output,
                             GstVideoOverlayComposition *composition);

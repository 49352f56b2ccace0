/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Overlays of noise on frames of noise. */
#pragma once

#include "rig.h"

typedef struct {
  GstVideoRectangle place; /* in the input */
  int width, height;       /* of its pixels; 0 is that of its place */
  gboolean premultiplied, yuv;
  float global_alpha; /* 0 is 1 */
  guint32 seed;
} Overlay;

/* A tenth of its pixels are opaque, and so many transparent, with a clear strip down the middle as well. */
GstVideoOverlayRectangle *overlay_new(const Overlay *overlay);

/* Returns the frame, with one more meta. The list ends with NULL. */
GstBuffer *frame_overlay(GstBuffer *frame, GstVideoOverlayRectangle *const *rectangles);

/* Adds the overlay to the recipe's kind of layer for `out`, which may be NULL at first. It must lie inside the crop,
 * and its place must fall on whole pixels of the output. */
Picture *layer_add(Picture *layer, const Overlay *overlay, const GstVideoInfo *in, const GstVideoInfo *out,
                   const Recipe *recipe);

/* Samples that the overlays touch are held to the reference, and the others to the same conversion without them. The
 * list ends with an overlay that has no width. The back end in C must give the same bits, unless there is linear light.
 */
void check_overlays(const Case *c, const Overlay *overlays);

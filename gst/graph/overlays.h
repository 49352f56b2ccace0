/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Overlays, such as subtitles: where one lands in the output, and what a job has of those that it lays over that. The
 * passes know nothing of them, so new ones cost no graph and no program. */
#pragma once

#include "on-device.h"
#include "pass.h"
#include "row-runs.h"

/* What the crop leaves of a rectangle. */
typedef struct {
  GstBuffer *pixels;       /* the rectangle's own, as its flags describe them */
  GstVideoRectangle kept;  /* of those */
  GstVideoRectangle place; /* of that part in the output, after the turn */
} GstClcscOverlayPart;

/* FALSE if it leaves nothing. */
gboolean gst_clcsc_overlay_part_find(GstClcscOverlayPart *part, GstVideoOverlayRectangle *rectangle,
                                     const GstClcscGeometry *geometry);

enum { GST_CLCSC_OVERLAY_PIXEL_BYTES = 4 * sizeof(guint16) };

/* A part as kernels/operations/parameters.h has its pixels: upright, and at its size in the output. It is counted. */
typedef struct {
  GstClcscFrame frame;
  GstClcscOnDevice on_device;
} GstClcscOverlayPicture;

GstClcscOverlayPicture *gst_clcsc_overlay_picture_new(void);
void gst_clcsc_overlay_picture_unref(GstClcscOverlayPicture *picture);

typedef struct {
  GstClcscOverlayPicture *picture; /* a reference */
  OverlayPlace place;
} GstClcscOverlay;

/* An array of those, from the lowest up. It never changes once a job has it. */
GArray *gst_clcsc_overlays_new(void);

/* Takes `picture`. */
void gst_clcsc_overlays_add(GArray *overlays, GstClcscOverlayPicture *picture, const GstVideoRectangle *place,
                            gfloat global_alpha);

/* The rows of each field of the pass's output that they may touch, as whole blocks. They may pass its end. */
GstClcscRowRuns gst_clcsc_rows_of_overlays(const GArray *overlays, const GstClcscPass *pass);

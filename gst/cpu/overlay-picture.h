/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes an overlay's picture from a rectangle's pixels, as any other picture would be converted. */
#pragma once

#include "backend.h"
#include "graph/overlays.h"

/* All that a picture depends on. It has no padding, so that two can be compared as bytes. */
typedef struct {
  guint seqnum; /* the rectangle's, which stands for its pixels */
  gboolean premultiplied;
  GstClcscGeometry geometry;       /* from those to the whole picture */
  GstVideoColorimetry colorimetry; /* the output's */
  gfloat sdr_white;
} GstClcscOverlayRecipe;

/* Fails with GST_CLCSC_ERROR_BUFFER. */
GstClcscOverlayPicture *gst_clcsc_overlay_picture_make(GstClcscCpu *cpu, GstBuffer *pixels,
                                                       const GstClcscOverlayRecipe *recipe, GError **error);

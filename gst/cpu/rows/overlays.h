/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The overlays along one row of the output's whole frame. */
#pragma once

#include "graph/overlays.h"

/* From `left` to before `right`, which may be none. */
typedef struct {
  gint left, right;
} GstClcscColumns;

/* Where kernels/operations/overlay.h has a layer for each pixel. */
typedef struct {
  gfloat at[4];
} GstClcscLayer;

/* Fills in the layers of the columns that it returns. The others have no overlay. */
GstClcscColumns gst_clcsc_overlays_draw_row(const GArray *overlays, gint y, GstClcscLayer *layers);

/* Sets the byte of each column where one shows to 1. */
void gst_clcsc_overlays_mark_row(const GArray *overlays, gint y, guint8 *marks);

/* The operation, on a row of the picture whose first pixel is in column `left`. `alpha` may be NULL. */
void gst_clcsc_overlays_lay_over_row(const GArray *overlays, gint y, const UnderOverlays *picture, gfloat *const rgb[3],
                                     const gfloat *alpha, gint left, GstClcscLayer *layers);

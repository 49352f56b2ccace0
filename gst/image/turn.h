/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns and flips, which only move samples. The result may have a layout that no format has: 4:2:2 that has had a
 * quarter turn is subsampled down the picture, and no longer across. */
#pragma once

#include "layout.h"

Turn gst_clcsc_turn_of(GstVideoOrientationMethod direction);

static inline gboolean gst_clcsc_turn_moves(const Turn *turn)
{
  return turn->transposes || turn->mirrors[HORIZONTAL] || turn->mirrors[VERTICAL];
}

/* The axis of the stored frame that becomes `axis`, and the other way round. */
static inline Axis gst_clcsc_turn_axis(const Turn *turn, Axis axis)
{
  return turn->transposes ? (Axis)!axis : axis;
}

/* Pixels at the four sides of a picture, by axis: left and top, then right and bottom. */
typedef struct {
  gint first[2], last[2];
} GstClcscSides;

/* The sides of the stored picture that become `upright`. */
GstClcscSides gst_clcsc_turn_sides_back(const Turn *turn, GstClcscSides upright);

/* Whether the turn moves whole groups of bytes. Otherwise it moves samples, each component to a plane of its own. */
gboolean gst_clcsc_turn_keeps_groups(const GstClcscLayout *stored);

/* Where the samples lie after the turn. */
GstClcscLayout gst_clcsc_turn_layout(const Turn *turn, const GstClcscLayout *stored);

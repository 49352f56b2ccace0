/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "turn.h"

Turn gst_clcsc_turn_of(GstVideoOrientationMethod direction)
{
  static const Turn turns[] = {
      [GST_VIDEO_ORIENTATION_IDENTITY] = {{FALSE, FALSE}, FALSE},
      [GST_VIDEO_ORIENTATION_HORIZ] = {{TRUE, FALSE}, FALSE},
      [GST_VIDEO_ORIENTATION_VERT] = {{FALSE, TRUE}, FALSE},
      [GST_VIDEO_ORIENTATION_180] = {{TRUE, TRUE}, FALSE},
      [GST_VIDEO_ORIENTATION_UL_LR] = {{FALSE, FALSE}, TRUE},
      [GST_VIDEO_ORIENTATION_90L] = {{TRUE, FALSE}, TRUE},
      [GST_VIDEO_ORIENTATION_90R] = {{FALSE, TRUE}, TRUE},
      [GST_VIDEO_ORIENTATION_UR_LL] = {{TRUE, TRUE}, TRUE},
  };

  return turns[direction];
}

GstClcscSides gst_clcsc_turn_sides_back(const Turn *turn, GstClcscSides upright)
{
  GstClcscSides stored;

  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++) {
    Axis after = gst_clcsc_turn_axis(turn, axis);
    stored.first[axis] = turn->mirrors[axis] ? upright.last[after] : upright.first[after];
    stored.last[axis] = turn->mirrors[axis] ? upright.first[after] : upright.last[after];
  }
  return stored;
}

/* Each group must have one sample of each of its components, and divide a 64-bit word. */
gboolean gst_clcsc_turn_keeps_groups(const GstClcscLayout *stored)
{
  for (gint c = 0; c < stored->n_components; c++) {
    GstClcscGroup group = stored->groups[stored->components[c].plane];
    if (group.pixels != stored->components[c].factor_x || group.bytes > 8 || (group.bytes & (group.bytes - 1)))
      return FALSE;
  }
  return TRUE;
}

GstClcscLayout gst_clcsc_turn_layout(const Turn *turn, const GstClcscLayout *stored)
{
  GstClcscLayout layout = gst_clcsc_turn_keeps_groups(stored)
                              ? *stored
                              : gst_clcsc_layout_of_planes(stored->format, stored->n_components, FALSE);

  gst_clcsc_layout_subsample(&layout, stored->chroma_factor[gst_clcsc_turn_axis(turn, HORIZONTAL)],
                             stored->chroma_factor[gst_clcsc_turn_axis(turn, VERTICAL)]);
  return layout;
}

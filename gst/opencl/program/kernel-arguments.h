/* A plan applied to one kind of frame: the kernels' arguments for each field, and the scaler's tables. */
#pragma once

#include "plan/frame.h"
#include "plan/geometry.h"
#include "tiling.h"

typedef struct {
  GstClcscGeometry geometry;
  GstClcscScan scan;
  gint in_rows[2]; /* of the input's luma and chroma */

  gint count;             /* two for interleaved fields */
  Arguments arguments[2]; /* all but the planes */
  GBytes *tables;         /* NULL if the frame is neither scaled nor shifted */
  gsize line_bytes;       /* the scratch memory that scaling one row of blocks takes */
  gint line_rows;
} GstClcscPasses;

/* Makes `passes`, which starts zeroed, describe the frame. It costs nothing if it already does.
 * `in` and `geometry` are as gst_clcsc_frame_crop() left them. */
void gst_clcsc_passes_update(GstClcscPasses *passes, const GstClcscPlan *plan, GstClcscTiling tiling,
                             const GstClcscFrame *in, const GstClcscGeometry *geometry);

/* Follows a change of plan that keeps the program. The tables stay, unless the filters are others. */
void gst_clcsc_passes_replan(GstClcscPasses *passes, const GstClcscPlan *old, const GstClcscPlan *plan);

/* The rows of a whole plane that pass `pass` works on. */
PlaneArguments gst_clcsc_passes_select_rows(const GstClcscPasses *passes, gint pass, PlaneArguments plane,
                                            gboolean input);

void gst_clcsc_passes_clear(GstClcscPasses *passes);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels' arguments for a plan and one kind of frame, and the scaler's tables. They last from frame to frame. */
#pragma once

#include "graph/scaling.h"
#include "image/frame.h"
#include "kernels/io/arguments.h"
#include "tiling.h"

/* Starts zeroed but for the first three. */
typedef struct {
  GstClcscPlan plan;
  GstClcscTiling tiling;
  gint tile_floats; /* the local memory that one tile of the scaler may take; 0 on a CPU, which has no tiles */

  /* The kind of frame. */
  GstClcscGeometry geometry;
  GstClcscScan scan; /* the output's */
  gint in_rows[2];   /* of the input's luma and chroma */

  GstClcscScalingOrder order; /* if it is scaled */
  gint n_fields;              /* the kernels run once for each; a progressive frame counts as one */
  Arguments fields[2];        /* all but the planes */
  GArray *tables;             /* of 32-bit words; NULL if the frame needs no scaler. The owner unrefs it. */

  /* If it is scaled and has R'G'B' stages, `fields` lead to planes of floats, and these from there to the output. */
  Arguments finishes[2];
  gsize floats; /* that those planes take; otherwise 0 */
} GstClcscKernelArguments;

/* Makes the arguments describe a frame. It costs nothing if they already do.
 * `in` and `geometry` are as gst_clcsc_frame_crop() left them. */
void gst_clcsc_kernel_arguments_update(GstClcscKernelArguments *all, const GstClcscFrame *in,
                                       const GstClcscGeometry *geometry);

/* Follows a change of plan that keeps the program. The tables stay, unless the filters are others. */
void gst_clcsc_kernel_arguments_set_plan(GstClcscKernelArguments *all, const GstClcscPlan *plan);

/* Three planes of floats, and a fourth if alpha is needed. */
gint gst_clcsc_kernel_arguments_float_planes(const GstClcscKernelArguments *all);

/* The rows of a whole plane that belong to `fields[index]`. */
PlaneArguments gst_clcsc_kernel_arguments_field(const GstClcscKernelArguments *all, gint index, PlaneArguments plane,
                                                gboolean input);

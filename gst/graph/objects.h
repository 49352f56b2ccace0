/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scaling many objects of one frame, each into a slot of a tensor. The passes know nothing of the boxes, which come
 * with each job, so new ones cost no graph and no program. */
#pragma once

#include "pass.h"
#include "row-runs.h"

/* One pass, or two where objects that are enlarged have their operations in another order. */
void gst_clcsc_add_object_passes(GstClcscPasses *passes, const GstClcscImage *in, const GstClcscImage *out,
                                 const GstClcscOptions *options, const Turn *turn);

/* The ordinary passes that do to one object what such a `pass` does to many. They write an image of one slot. */
void gst_clcsc_add_passes_for_object(GstClcscPasses *passes, const GstClcscPass *pass,
                                     const GstClcscGeometry *geometry);

/* The rows that an array of GstClcscObject reads. */
GstClcscRowRuns gst_clcsc_rows_of_objects(const GArray *objects, gint least_gap);

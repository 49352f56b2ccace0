/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The end of a pass: matrix, alpha, dither and writing. It asks the steps for rows, and so drives the whole chain. */
#pragma once

#include "steps.h"

typedef struct GstClcscWriter GstClcscWriter;

/* The terms' rows show `picture`, which is in the pixels and rows of the field. The rest is border. NULL is all of the
 * output, to the end of each row's last group. */
GstClcscWriter *gst_clcsc_writer_new(const GstClcscSteps *steps, const GstClcscOutput outputs[4],
                                     const GstVideoRectangle *picture);
void gst_clcsc_writer_free(GstClcscWriter *writer);

/* Writes the rows of luma from `first` to before `end`, and those of chroma that end among them. */
void gst_clcsc_writer_run(GstClcscWriter *writer, const GstClcscPlane *planes, gint first, gint end);

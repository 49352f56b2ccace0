/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes a list of operations. It keeps track of what the pixels are, and puts in front of each operation whatever it
 * takes to get there. So an operation can be added at any place. */
#pragma once

#include "operation.h"
#include "options.h"

/* Starts zeroed but for the first three. */
typedef struct {
  const GstVideoInfo *in, *out;
  const GstClcscOptions *options;

  GstClcscOperations operations;
  GstClcscDomain domain;
  gboolean has_output_colours; /* the primaries and the transfer function; until then they are the input's */
} GstClcscBuilder;

/* Goes to R'G'B' or to light. There is no way back to the input's code values. */
void gst_clcsc_builder_reach(GstClcscBuilder *builder, GstClcscDomain domain);

void gst_clcsc_builder_add(GstClcscBuilder *builder, GstClcscOperation operation);

/* The simplifier joins it with any matrix beside it, so that it costs nothing. */
void gst_clcsc_builder_add_matrix(GstClcscBuilder *builder, GstClcscDomain domain, GstClcscAffine matrix);

/* From the input's primaries and transfer function to the output's. */
void gst_clcsc_builder_change_colours(GstClcscBuilder *builder);

/* Goes to the output's code values, and simplifies the list. */
void gst_clcsc_builder_finish(GstClcscBuilder *builder);

/* The sRGB colour 0xAARRGGBB, converted as a picture would be: as the R'G'B' of `info` with alpha, from 0 to 1. */
void gst_clcsc_srgb_to_rgba(const GstVideoInfo *info, guint argb, const GstClcscOptions *options, gdouble rgba[4]);

/* The same as code values. */
IntRow gst_clcsc_srgb_to_codes(const GstVideoInfo *info, guint argb, const GstClcscOptions *options);

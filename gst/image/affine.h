/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Affine transforms of three components, in doubles. */
#pragma once

#include "kernels/operations/parameters.h"
#include <glib.h>

typedef struct {
  gdouble at[3][4]; /* the last column is the offset */
} GstClcscAffine;

#define GST_CLCSC_AFFINE_IDENTITY ((GstClcscAffine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

/* The transform that does `first` and then `second`. */
GstClcscAffine gst_clcsc_affine_chain(GstClcscAffine first, GstClcscAffine second);
GstClcscAffine gst_clcsc_affine_invert(GstClcscAffine affine);
void gst_clcsc_affine_apply(const GstClcscAffine *affine, gdouble values[3]);
gboolean gst_clcsc_affine_is_identity(const GstClcscAffine *affine);

/* As the operations apply it, with `extra` added to each offset. */
Matrix gst_clcsc_affine_to_floats(GstClcscAffine affine, gdouble extra);

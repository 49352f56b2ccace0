/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The options that only GstVideoConverter has. It cannot turn or map HDR, and crops only some formats at some places.
 * So unless it can do the whole conversion, our own passes come first, and it does the rest. */
#pragma once

#include "pass.h"

/* A few words that name such an option, or NULL if the conversion has none. */
const char *gst_clcsc_find_missing(const GstClcscImage *in, const GstClcscImage *out, const GstClcscOptions *options,
                                   const Turn *turn);

/* As gst_clcsc_split_into_passes(). The passes borrow what `options` point to. */
gboolean gst_clcsc_split_around_missing(GstClcscPasses *passes, const GstClcscImage *in, const GstClcscImage *out,
                                        const GstClcscOptions *options, const GstClcscGeometry *geometry,
                                        const GstClcscPasses *earlier, GError **error);

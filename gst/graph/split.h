/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Splits a conversion into passes: as few as can be, with images of floats between them where one will not do. */
#pragma once

#include "pass.h"

/* Appends them to `passes`. A format that has no layout gets a pass to unpack or pack it. A filter that one of the
 * `earlier` passes has is shared, and not designed again. Those may be NULL. */
void gst_clcsc_split_into_passes(GstClcscPasses *passes, const GstClcscImage *in, const GstClcscImage *out,
                                 const GstClcscOptions *options, const GstClcscGeometry *geometry,
                                 const GstClcscPasses *earlier);

/* The same for operations that have been chosen. `ending` is what gst_clcsc_describe_output() made of them, with the
 * images on both sides. Those must have layouts. */
void gst_clcsc_split_operations(GstClcscPasses *passes, const GstClcscOperations *operations,
                                const GstClcscPass *ending, const GstClcscOptions *options,
                                const GstClcscGeometry *geometry, const GstClcscPasses *earlier);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The end of the pass that lays overlays: of the rows that it has made aside, the output gets only the samples that
 * they touch. */
#pragma once

#include "bands.h"

/* From the band's `made` planes to its output, for rows of its field that start on a whole chroma row. */
void gst_clcsc_copy_touched(const GstClcscBand *band, const GstClcscPlane *made, const GArray *overlays,
                            GstClcscRowRange rows);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Everything that decides a sample's value, for the present LANE_COUNT. Every kind of lane does the same operations in
 * the same order, and so gives the same bits. The headers are compiled as C too, for gst/cpu/. */
#include "filter.h"
#include "read.cl"

#include "chroma.cl"
#if HAS_OPERATIONS_BEFORE || HAS_OPERATIONS_AFTER
#include "pixels.cl"
#elif HAS_DEMOSAIC
#include "maths.h"
#endif
#if HAS_DEMOSAIC
#include "demosaic.cl"
#endif
#if LANE_COUNT == 16
#include "repack.cl"
#else
#include "matrix.h"
#include "quantise.h"

#include "matrix.cl"
#include "quantise.cl"
#include "write.cl"
#endif

#if HAS_OVERLAYS
#include "overlay.cl"
#endif
#include "convert.cl"
#if HAS_SCALE
#include "scale.cl"
#endif

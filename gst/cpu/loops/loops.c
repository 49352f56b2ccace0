/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One build of the loops. The build system gives it its INSTRUCTION_SET, HAS_SIMD and VECTOR_BYTES.
 *
 * A loop is fast only if its strides and its count of terms are constants. So most have a body that is inlined, and a
 * switch that calls it once for each such value. */
#include "loops.h"

#include "colour.h"
#include "deinterlace.h"
#include "demosaic.h"
#include "filters.h"
#include "fixed-point.h"
#include "shuffles.h"

const GstClcscLoops G_PASTE(gst_clcsc_loops_, INSTRUCTION_SET) = {
    .name = G_STRINGIFY(INSTRUCTION_SET),
    .vector_bytes = VECTOR_BYTES,
#if HAS_SIMD
    .window_bytes = WINDOW_BYTES,
    .shuffle = shuffle,
#endif
    .shift_codes = shift_codes,
    .filter_rows = filter_rows,
    .upsample = upsample,
    .downsample = downsample,
    .scale_horizontally = scale_horizontally,
    .run_operation = run_operation,
    .quantise = quantise,
    .convert_in_fixed_point = convert_in_fixed_point,
    .make_missing_row = make_missing_row,
    .find_differences = find_differences,
    .complete_pixels = complete_pixels,
};

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One build of the loops. The build system gives it its name, LOOPS.
 *
 * A loop is vectorised only if its strides and its count of terms are constants. So most have a body that is inlined,
 * and a switch that calls it once for each such value. */
#include "loops.h"

#include "colour.h"
#include "filters.h"
#include "packing.h"

const GstClcscLoops LOOPS = {
    .unpack = unpack,
    .pack = pack,
    .swap_bytes = swap_bytes,
    .widen_pixels = widen_pixels,
    .narrow_pixels = narrow_pixels,
    .filter_rows = filter_rows,
    .upsample = upsample,
    .downsample = downsample,
    .scale_horizontally = scale_horizontally,
    .run_operation = run_operation,
    .quantise = quantise,
    .fixed_to_rgb = fixed_to_rgb,
    .fixed_from_rgb = fixed_from_rgb,
};

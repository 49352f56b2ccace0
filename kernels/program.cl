/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The whole program. The build expands the includes and embeds the result in the plugin, which puts a prelude of
 * constants in front: see gst/opencl/program/prelude.c. */
#include "language.cl"

#include "io/arguments.h"
#include "io/layout.cl"
#include "io/planes.cl"
#include "operations/plan.cl"
#if HAS_SCALE
#include "io/lines.cl"
#endif
#include "lanes/lanes.h"

#define LANE_COUNT 1
#include "lanes/scalar.cl"
#include "operations/all.cl"
#if HAS_SCALE
#include "entry/horizontal-first.cl"
#endif
#if HAS_TURN
#include "entry/turn.cl"
#endif

#if BY_ROWS
#include "io/vectors.cl"
#include "io/prefetch.cl"

#undef LANE_COUNT
#if SHORT_LANES
#define LANE_COUNT 16
#include "lanes/ushort16.cl"
#else
#define LANE_COUNT 8
#include "lanes/float8.cl"
#endif
#include "operations/all.cl"

#if MATRIX_IS_FIXED_POINT && defined(__AVX2__)
#include "lanes/avx2.cl"
#endif
#include "entry/rows.cl"
#else
#include "entry/blocks.cl"
#if HAS_SCALE
#include "io/tile.cl"

#include "entry/long-filters.cl"
#include "entry/tiles.cl"
#endif
#endif

#if HAS_SCALE && HAS_RGB_STAGES
#include "entry/float-planes.cl"
#endif

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The program of one pass, which has one kernel. The build expands the includes and embeds the result in the plugin,
 * which puts a prelude of constants in front: see gst/opencl/program/prelude.c. */
#include "language.cl"

#include "io/arguments.h"
#include "io/layout.cl"
#include "io/mosaic.h"
#include "io/planes.cl"

#if HAS_TURN
#include "entry/turn.cl"
#elif HAS_DEINTERLACE
#include "lanes/lanes.h"

#include "entry/deinterlace.cl"
#else

#include "operations/pass.cl"
#if HAS_SCALE
#include "io/lines.cl"
#endif
#include "lanes/lanes.h"

#define LANE_COUNT 1
#include "lanes/scalar.cl"
#include "operations/all.cl"

#if HAS_SCALE_OBJECTS
#include "io/objects.h"
#include "operations/formula.h"

#include "entry/objects.cl"
#elif BY_ROWS
#include "io/vectors.cl"
#include "io/prefetch.cl"
#include "lanes/walk.h"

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
#include "lanes/fixed-point.cl"
#endif
#include "entry/rows.cl"
#elif HAS_SCALE
#include "entry/tiles.cl"
#else
#include "entry/blocks.cl"
#endif

#endif

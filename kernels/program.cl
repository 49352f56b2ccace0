/* The whole program. The build expands the includes and embeds the result in the plugin, which puts a prelude of
 * constants in front: see gst/opencl/program/prelude.c. */
#include "language.cl"

#include "io/arguments.h"
#include "io/layout.cl"
#include "io/planes.cl"
#include "stages/plan.cl"

#include "io/lines.cl"
#include "lanes/scalar.cl"

#include "stages/all.cl"

#if BY_ROWS
#include "io/vectors.cl"
#include "lanes/float8.cl"

#if SHORT_LANES
#include "lanes/ushort16.cl"
#include "stages/read.cl"
#include "stages/chroma.cl"
#include "stages/repack.cl"
#include "stages/convert.cl"
#else
#include "stages/all.cl"
#endif
#if MATRIX_IS_FIXED_POINT && defined(__AVX2__)
#include "lanes/avx2.cl"
#endif
#include "io/prefetch.cl"

#include "entry/rows.cl"
#else
#include "entry/blocks.cl"
#endif

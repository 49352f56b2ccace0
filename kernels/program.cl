/* The whole program. The build expands the includes and embeds the result in the plugin. */
#include "layout.cl"

#include "lines.cl"
#include "single.cl"

#include "arithmetic.cl"

#if ROW_SHAPE
#include "wide.cl"

#if SHORT_LANES
#include "repack.cl"
#else
#include "arithmetic.cl"
#endif
#if FIXED_POINT && defined(__AVX2__)
#include "avx2.cl"
#endif
#include "prefetch.cl"
#include "rows.cl"
#else
#include "blocks.cl"
#endif

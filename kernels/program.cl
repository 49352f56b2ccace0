/* The whole program. The build expands the includes and embeds the result in the plugin. */
#include "layout.cl"

#include "lines.cl"
#include "single.cl"

#include "arithmetic.cl"

#if ROW_SHAPE
#include "wide.cl"

#include "arithmetic.cl"
#include "rows.cl"
#else
#include "blocks.cl"
#endif

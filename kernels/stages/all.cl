/* Everything that decides a sample's value. It is written once, for the types that single.cl or wide.cl define, so
 * both kernel shapes do the same operations in the same order and give the same bits. */
#include "read.cl"
#include "chroma.cl"
#include "rgb.cl"
#include "matrix.cl"
#include "quantise.cl"
#include "write.cl"

#include "convert.cl"
#if HAS_SCALE
#include "scale.cl"
#endif

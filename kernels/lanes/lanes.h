/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The operations are written once, and compiled for each kind of lane. LANE_COUNT says which, and LANES(name) is that
 * kind's own name_x1, name_x8 or name_x16. Each lane holds the same sample of another block. Also compiled as C. */

#define LANES(name) WITH_COUNT(name##_x, LANE_COUNT)
#define WITH_COUNT(name, count) PASTE(name, count)
#define PASTE(name, count) name##count

#define RawLanes LANES(Raw)       /* a code value as it is loaded */
#define SampleLanes LANES(Sample) /* what chroma is filtered in: floats, or integers that give the same */

/* Sixteen lanes have none of these. */
#define FloatLanes LANES(Float)
#define IntLanes LANES(Int)
#define UintLanes LANES(Uint)

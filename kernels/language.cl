/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the kernels add to OpenCL C. */

/* A product is rounded before it is added, on every device, so that all give the same bits. fma() would do that too,
 * but several drivers emulate it with dozens of instructions. */
#pragma OPENCL FP_CONTRACT OFF

/* Inlining and unrolling make each index a constant, so that small arrays live in registers. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED(i, from, to) _Pragma("unroll") for (int i = (from); i < (to); i++)

/* These keep a CPU's code small. They must not reach a GPU: Mesa aborts on the first once it has optimised the loop,
 * and a call takes scratch memory on Intel's. */
#if BY_ROWS
#define ROLLED_ON_CPUS _Pragma("unroll 1")
#define CALLED_ON_CPUS static __attribute__((noinline))
#else
#define ROLLED_ON_CPUS
#define CALLED_ON_CPUS INLINE
#endif

/* For the headers that are compiled as C too. */
#define CONSTANT constant

#define ELEMENT(vector, i) ((i) == 0 ? (vector).x : (i) == 1 ? (vector).y : (i) == 2 ? (vector).z : (vector).w)
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

/* The prelude's lists. They become one number, because an item of an array is no constant expression. */
#define LIST3(a, b, c) ((ulong)(a) | (ulong)(b) << 8 | (ulong)(c) << 16)
#define LIST4(a, b, c, d) (LIST3(a, b, c) | (ulong)(d) << 24)
#define LIST6(a, b, c, d, e, f) (LIST3(a, b, c) | LIST3(d, e, f) << 24)
#define ITEM(list, i) ((int)((list) >> 8 * (i)&255))

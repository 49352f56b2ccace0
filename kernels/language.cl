/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the kernels add to OpenCL C. */

/* A product is rounded before it is added, on every device, so that all give the same bits. fma() would do that too,
 * but several drivers emulate it with dozens of instructions. */
#pragma OPENCL FP_CONTRACT OFF

/* Inlining and unrolling make each index a constant, so that small arrays live in registers. Intel's compiler
 * unrolls no large body, so a few loops over the components are written out. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED(i, from, to) _Pragma("unroll") for (int i = (from); i < (to); i++)

/* The same for up to 16 turns of one statement, whatever its size. */
#define WRITTEN_OUT(i, from, to, statement)                                                                            \
  do {                                                                                                                 \
    FOUR_TURNS(i, from, to, statement)                                                                                 \
    FOUR_TURNS(i, (from) + 4, to, statement)                                                                           \
    FOUR_TURNS(i, (from) + 8, to, statement) FOUR_TURNS(i, (from) + 12, to, statement)                                 \
  } while (0)
#define FOUR_TURNS(i, from, to, statement)                                                                             \
  ONE_TURN(i, from, to, statement)                                                                                     \
  ONE_TURN(i, (from) + 1, to, statement) ONE_TURN(i, (from) + 2, to, statement) ONE_TURN(i, (from) + 3, to, statement)
#define ONE_TURN(i, at, to, statement)                                                                                 \
  if ((at) < (to)) {                                                                                                   \
    const int i = (at);                                                                                                \
    statement;                                                                                                         \
  }

/* Unrolling a short loop of unknown length only costs code and registers. Mesa aborts if it is told so. */
#if BY_ROWS || defined(__NVPTX__) || defined(__NV_CL_C_VERSION) || defined(__AMDGPU__)
#define ROLLED _Pragma("unroll 1")
#else
#define ROLLED
#endif

/* A call keeps a CPU's code small, but takes scratch memory on Intel's GPUs. Only a call gains from `restrict`,
 * and Oclgrind cannot run what inlining makes of it. */
#if BY_ROWS
#define CALLED_ON_CPUS static __attribute__((noinline))
#define RESTRICT_ON_CPUS restrict
#else
#define CALLED_ON_CPUS INLINE
#define RESTRICT_ON_CPUS
#endif

/* For the headers that are compiled as C too. */
#define CONSTANT constant
#define GLOBAL global

#define ELEMENT(vector, i) ((i) == 0 ? (vector).x : (i) == 1 ? (vector).y : (i) == 2 ? (vector).z : (vector).w)
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

/* The prelude's lists. They become one number, because an item of an array is no constant expression. */
#define LIST3(a, b, c) ((ulong)(a) | (ulong)(b) << 8 | (ulong)(c) << 16)
#define LIST4(a, b, c, d) (LIST3(a, b, c) | (ulong)(d) << 24)
#define LIST6(a, b, c, d, e, f) (LIST3(a, b, c) | LIST3(d, e, f) << 24)
#define ITEM(list, i) ((int)((list) >> 8 * (i)&255))

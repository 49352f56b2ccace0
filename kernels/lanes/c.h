/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One lane in plain C: what the stages' headers need of OpenCL C, for the host to run them too. */
#pragma once

#include "lanes.h"
#include <tgmath.h>

#define LANE_COUNT 1
#define CONSTANT const
#define INLINE static inline
#define CALLED_ON_CPUS static
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `i`.
#define UNROLLED(i, from, to) for (int i = (from); i < (to); i++)
#define clamp(x, low, high) fmin(fmax(x, low), high)

typedef float Float_x1;

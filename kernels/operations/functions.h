/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The functions of all the operations on single pixels, for the present LANE_COUNT. Also compiled as C. */
#include "maths.h"

#include "alpha.h"
#include "hdr.h"
#include "rgb.h"
#include "tensor.h"

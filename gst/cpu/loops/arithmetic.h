/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels' own arithmetic, for one sample at a time. */
#pragma once

#include "kernels/lanes/c.h"
#include "kernels/stages/parameters.h"

#include "kernels/stages/maths.h"

#include "kernels/stages/filter.h"
#include "kernels/stages/hdr.h"
#include "kernels/stages/matrix.h"
#include "kernels/stages/quantise.h"
#include "kernels/stages/rgb.h"

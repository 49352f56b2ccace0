/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels' own arithmetic as C, for one sample at a time. */
#pragma once

#include "lanes/c.h"
#include "stages/parameters.h"

#include "stages/maths.h"

#include "stages/alpha.h"
#include "stages/filter.h"
#include "stages/hdr.h"
#include "stages/matrix.h"
#include "stages/quantise.h"
#include "stages/rgb.h"

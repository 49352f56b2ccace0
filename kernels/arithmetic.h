/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels' own arithmetic as C, for one sample at a time. */
#pragma once

#include "lanes/c.h"
#include "operations/parameters.h"

#include "io/fixed-rows.h"
#include "io/mosaic.h"
#include "io/objects.h"
#include "operations/filter.h"
#include "operations/functions.h"
#include "operations/lut.h"
#include "operations/matrix.h"
#include "operations/quantise.h"

#include "operations/demosaic.h"
#include "operations/formula.h"
#include "operations/overlay.h"

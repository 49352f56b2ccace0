/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The constants that go in front of the kernels' source, and specialise it for a pass. */
#pragma once

#include "tiling.h"

char *gst_clcsc_prelude_new(const GstClcscPass *pass, const GstClcscTiling *tiling);

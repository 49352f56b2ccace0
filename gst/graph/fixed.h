/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Fixed-point arithmetic for the commonest conversions: packed 8-bit RGB to and from 8-bit 4:2:0. It lets a CPU work in
 * 16-bit lanes, and stays within the same bound as floats. Every device uses it, so that all give the same bits. */
#pragma once

#include "pass.h"

/* Makes the matrix of a pass a fixed-point one, if its formats allow. It must do nothing but that matrix, which only
 * recodes, and filter chroma. */
void gst_clcsc_fixed_point_choose(GstClcscPass *pass);

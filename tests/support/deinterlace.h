/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The deinterlacer of docs/deinterlacing.md, written plainly. */
#pragma once

#include "picture.h"

/* Makes the rows that field 2 lacks, whose own have `parity`. Each of the five is a whole picture that has that field's
 * rows. Those before field 2 may be NULL, or those after it, or 0 and 4. */
Picture *reference_deinterlace(const Picture *const fields[5], int parity, const GstVideoInfo *info);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a pass in fixed point finds two rows of pixels. Compiled as C and as OpenCL C. */
#ifndef CLCSC_FIXED_ROWS_H
#define CLCSC_FIXED_ROWS_H

/* Chroma has the rows above and below its own too: first the three of U, and then those of V. */
typedef struct {
  GLOBAL const unsigned char *luma[2], *chroma[6];
  GLOBAL unsigned char *rgb[2];
} RowsToRgb;

typedef struct {
  GLOBAL const unsigned char *rgb[2];
  GLOBAL unsigned char *luma[2], *chroma[2];
} RowsFromRgb;

#endif

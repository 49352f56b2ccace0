/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads a LUT from a .cube file, as Adobe specifies them and as DaVinci Resolve writes them. */
#pragma once

#include "kernels/operations/parameters.h"
#include <glib.h>

/* All zero is none. With both tables, the curves come first and shape the cube's input. */
typedef struct {
  GArray *entries;       /* floats; they never change, so equal pointers mean equal entries */
  LutStage curves, cube; /* one that is absent has a size of 0 */
} GstClcscLut;

/* Fails with GST_CLCSC_ERROR_SETTINGS, and a message that names the file, the line and the cause. */
gboolean gst_clcsc_lut_read(GstClcscLut *lut, const char *path, GError **error);

void gst_clcsc_lut_clear(GstClcscLut *lut);

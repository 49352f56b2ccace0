/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lays the filters out for the kernels, with the lines, and on a GPU the tiles. See kernels/io/lines.cl. */
#pragma once

#include "kernel-arguments.h"

/* The work-items that share a tile, and the tiles of a work-group, on a device that allows as many. */
enum { GST_CLCSC_TILE_WORKERS = 64, GST_CLCSC_TILES_IN_GROUP = 4 };

/* Makes the tables, completes the arguments, and decides whether the filters count as long. */
void gst_clcsc_scaler_tables_make(GstClcscKernelArguments *all, guint64 local_bytes);

/* What the lines of one row of blocks take: all of the row's on a CPU, and one tile's on a GPU. */
gint gst_clcsc_scaler_line_floats(const GstClcscTiling *tiling, const Arguments *arguments);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lays the scale stage out for the kernels: its filters, its lines, and on a GPU its tiles. See kernels/io/lines.cl. */
#pragma once

#include "kernel-arguments.h"

/* The work-items that share a tile, on a device that allows as many. */
enum { GST_CLCSC_TILE_WORKERS = 64 };

/* Appends a field's tables to those of `all`, and completes its arguments. `rows` are its input's luma and chroma rows.
 */
void gst_clcsc_scaler_tables_append(GstClcscKernelArguments *all, Arguments *arguments, GstClcscField field,
                                    const gint rows[2]);

/* The same for the second scaling of planes of floats, which must have been laid out. */
void gst_clcsc_scaler_tables_append_second(GstClcscKernelArguments *all, Arguments *finish, GstClcscField field);

/* The rows of output that one row of blocks has, on both grids, and their lines. */
gint gst_clcsc_scaler_count_rows(const GstClcscKernelArguments *all);
gint gst_clcsc_scaler_count_lines(const GstClcscKernelArguments *all, const Arguments *arguments);

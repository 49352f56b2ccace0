/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Divides a frame into bands of rows, so that one is uploaded while the one before is converted and downloaded.
 *
 *   band 0   [ upload ......... ][ download ]
 *   band 1                       [ upload . ][ d ]
 *   band 2                                   [ u ][]
 *
 * Each has a slot to itself, and uploads again the few rows that it shares with its neighbours. So no band waits for
 * another, and no buffer is used by two command queues.
 */
#pragma once

#include "opencl/program/dispatch.h"

/* 1 unless the passes allow bands and they pay. */
gint gst_clcsc_count_bands(const GstClcscContext *context, const GstClcscKernel *kernels, gint n_kernels);

/* The rows that a band writes, and those that it reads for them. */
GstClcscRowRange gst_clcsc_band_output(const GstClcscKernel *kernel, gint index, gint n_bands);
GstClcscRowRange gst_clcsc_band_input(GstClcscRowRange output);

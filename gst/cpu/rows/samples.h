/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A format's planes, as the loops see them. */
#pragma once

#include "cpu/loops/loops.h"
#include "image/frame.h"

/* The loops want little-endian words, and pixels whose size is a power of two. Other planes go through a spare row. */
typedef enum { GST_CLCSC_ROW_PLAIN, GST_CLCSC_ROW_SWAPPED, GST_CLCSC_ROW_WIDENED } GstClcscRowForm;

GstClcscRowForm gst_clcsc_row_form_of(const GstClcscLayout *layout, gint plane);

/* Asks for row `y`, if there is one. The processor's own prefetcher rests while the other steps work in the cache. */
void gst_clcsc_prefetch_row(const GstClcscPlane *plane, gint y);

/* Component `c`, in a row that has been given that form. */
GstClcscSampleLayout gst_clcsc_sample_layout_of(const GstClcscLayout *layout, gint c);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A format's planes, as the loops see them. */
#pragma once

#include "cpu/loops/loops.h"
#include "image/image.h"

/* The loops want little-endian words, and pixels whose size is a power of two. Other planes go through a spare row. */
typedef enum { GST_CLCSC_ROW_PLAIN, GST_CLCSC_ROW_SWAPPED, GST_CLCSC_ROW_WIDENED } GstClcscRowForm;

GstClcscRowForm gst_clcsc_row_form_of(const GstClcscLayout *layout, gint plane);

/* Returns `row` if it is plain. Otherwise it is put in `spare`, which must have this many bytes. */
const guint8 *gst_clcsc_row_in_form(const GstClcscImage *image, gint plane, const guint8 *row, guint8 *spare,
                                    const GstClcscLoops *loops);
gsize gst_clcsc_spare_row_bytes(const GstClcscImage *image, gint plane);

/* Asks for row `y`, if there is one. The processor's own prefetcher rests while the other steps work in the cache. */
void gst_clcsc_prefetch_row(const GstClcscPlane *plane, gint y);

/* Component `c`, in a row that has been given that form. */
GstClcscSampleLayout gst_clcsc_sample_layout_of(const GstClcscLayout *layout, gint c);

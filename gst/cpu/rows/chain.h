/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A pass as a chain of steps, for one field. A progressive frame counts as one field.
 *
 * A chain is for one thread at a time. Several may convert different rows of the same frame at once. */
#pragma once

#include "cpu/loops/loops.h"
#include "graph/pass.h"

typedef struct GstClcscChain GstClcscChain;

/* `pass` must outlive the chain. */
GstClcscChain *gst_clcsc_chain_new(const GstClcscPass *pass, const GstClcscLoops *loops, gint field_index);
void gst_clcsc_chain_free(GstClcscChain *chain);

/* Converts the field's rows from `first` to before `end`. The planes are those of the field. */
void gst_clcsc_chain_run(GstClcscChain *chain, const GstClcscPlane *in, const GstClcscPlane *out,
                         const GArray *overlays, gint first, gint end);

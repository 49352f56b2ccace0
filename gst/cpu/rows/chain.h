/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A plan as a chain of steps, for one field of one kind of frame. A progressive frame counts as one field.
 *
 * A chain is for one thread at a time. Several may convert different rows of the same frame at once. */
#pragma once

#include "cpu/loops/loops.h"
#include "image/frame.h"

/* The scaler's filters for a field, by axis and [from the chroma grid][to the chroma grid]. It starts zeroed. Chains
 * design those that they need when they are made, and afterwards only read them. */
typedef struct {
  GstClcscFilter at[2][2][2];
  GstClcscFilter second[2]; /* by axis, for scaling after R'G'B' stages */
} GstClcscFilters;

void gst_clcsc_filters_clear(GstClcscFilters *filters);

/* All that is pointed to must outlive the chain. */
typedef struct {
  const GstClcscPlan *plan;
  const GstClcscLoops *loops;
  GstClcscGeometry geometry; /* as gst_clcsc_frame_crop() left it */
  gint field_index;
  GstClcscFilters *filters;
} GstClcscChainRequest;

typedef struct GstClcscChain GstClcscChain;

/* For frames whose scan and planes have the sizes of `in`'s. */
GstClcscChain *gst_clcsc_chain_new(const GstClcscChainRequest *request, const GstClcscFrame *in);
void gst_clcsc_chain_free(GstClcscChain *chain);

/* Converts one of `n_bands` equal bands of the field's rows. */
void gst_clcsc_chain_run(GstClcscChain *chain, const GstClcscFrame *in, const GstClcscFrame *out, gint band,
                         gint n_bands);

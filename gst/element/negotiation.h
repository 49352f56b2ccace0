/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which caps the elements accept, and which they choose. Formats are chosen as videoconvertscale does. */
#pragma once

#include "caps.h"

/* Every raw format of the GStreamer that is running. */
GstCaps *gst_clcsc_caps_template(void);

/* The same, in only the memory that can be converted, and with no overlays. */
GstCaps *gst_clcsc_caps_convertible_template(void);

/* Removes the structures that name memory which can only pass through. `caps` must be writable. */
void gst_clcsc_caps_keep_convertible(GstCaps *caps);

/* What may differ between an element's input and its output. */
typedef struct {
  gboolean colour, size, field_order;
  gboolean to_cuda; /* from other memory; the other kinds are always reached */
} GstClcscChanges;

/* What `caps` can be converted to, or from. */
GstCaps *gst_clcsc_caps_reachable(const GstCaps *caps, GstClcscChanges changes);

/* Whether frames would pass through between these fixed caps, were they in one kind of memory. */
gboolean gst_clcsc_caps_pass_through(GstCaps *input, const GstCaps *output, const GstClcscOptions *options);

/* What downstream takes. */
typedef struct {
  GstCaps *caps;
  GstClcscConsumer consumer;
  gboolean names_input_memory; /* rather than take it among ANY */
} GstClcscOffers;

/* The fixed caps among `offers` that lose least of the fixed caps `given`, once `options` have cropped and turned it,
 * and deinterlaced it where they say so. NULL if there are none.
 * They are in the input's kind of memory if frames then pass through or downstream names it, and otherwise in system
 * memory wherever downstream takes that. */
GstCaps *gst_clcsc_caps_choose(GstCaps *given, const GstClcscOffers *offers, const GstClcscOptions *options);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the parts of negotiation share. */
#pragma once

#include "consumer.h"
#include "graph/options.h"
#include "memory-caps.h"

/* What the output's caps are chosen for. */
typedef struct {
  GstCaps *stored; /* the input, with the colorimetry that the user says it has */
  GstCaps *wanted; /* the same, cropped and turned */
  const GstClcscOptions *options;
  GstClcscConsumer consumer;
} GstClcscRequest;

/* Whether any frame with these fixed caps may be. */
gboolean gst_clcsc_caps_are_interlaced(const GstCaps *caps);

/* A field that `from` lacks is removed. */
void gst_clcsc_caps_copy_field(GstStructure *to, const GstStructure *from, const char *name);

/* NULL for NULL, or a name that GStreamer does not know. */
const GstVideoFormatInfo *gst_clcsc_format_named(const char *name);

/* The flag for RGB, YUV or grey. */
guint gst_clcsc_format_colour_model(const GstVideoFormatInfo *format);

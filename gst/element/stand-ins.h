/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The types that the tracer puts in the place of videoconvert, videoscale and videoconvertscale. */
#pragma once

#include <gst/gst.h>

typedef struct {
  const char *name; /* the stock element's */
  GType (*get_type)(void);
} GstClcscStandIn;

enum { GST_CLCSC_N_STAND_INS = 3 };
extern const GstClcscStandIn gst_clcsc_stand_ins[GST_CLCSC_N_STAND_INS];

/* Makes `text` the first value of the property `name`, in every stand-in that has it and is created from now on.
 * Thread-safe. */
gboolean gst_clcsc_stand_ins_preset(const char *name, const char *text, GError **error);

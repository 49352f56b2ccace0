/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the kernel that scales objects is told of them. See kernels/io/objects.h. */
#pragma once

#include "graph/pass.h"
#include "kernels/io/objects.h"

/* A table of 32-bit words that has the pass's curve, and no objects. */
GArray *gst_clcsc_object_table_new(const GstClcscPass *pass);

/* A copy of that with those of a job's `objects` that the pass takes. There are `count` of them. */
GArray *gst_clcsc_object_table_fill(const GArray *empty, const GstClcscPass *pass, const GArray *objects, gint *count);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A pass that scales objects. Each goes through ordinary passes of its own, on one thread. */
#pragma once

#include "bands.h"

/* `objects` has a GstClcscObject for each slot of the output. */
gboolean gst_clcsc_scale_objects(GstClcscRunner *runner, const GstClcscTask *task, const GArray *objects,
                                 GError **error);

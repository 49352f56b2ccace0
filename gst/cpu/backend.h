/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The back end in plain C. It runs any plan that is not missing something, and gives the kernels' bits. A job is done
 * when it has been submitted. */
#pragma once

#include "graph/backend.h"
#include "loops/loops.h"

GstClcscBackend *gst_clcsc_c_backend_new(const GstClcscLoops *loops);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The back end on GstVideoConverter, for frames that no device takes. It goes by each job's options, not by the plan's
 * stages, and converts as the job is submitted. */
#pragma once

#include "plan/backend.h"

GstClcscBackend *gst_clcsc_video_converter_backend_new(void);

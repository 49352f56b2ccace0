/* Converts on the CPU with GstVideoConverter, for frames that no device takes. One thread at a time. */
#pragma once

#include "plan/job.h"

typedef struct GstClcscFallback GstClcscFallback;

/* Cheap: the converter is made for the first frame. The arguments must outlive the fallback. */
GstClcscFallback *gst_clcsc_fallback_new(const GstVideoInfo *in, const GstVideoInfo *out, GstAllocator *allocator);
void gst_clcsc_fallback_free(GstClcscFallback *fallback);

gboolean gst_clcsc_fallback_convert(GstClcscFallback *fallback, GstClcscJob *job, GError **error);

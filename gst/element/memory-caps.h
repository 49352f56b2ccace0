/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kinds of memory that frames are converted in, as caps name them. */
#pragma once

#include <gst/video/video.h>

#define GST_CLCSC_OVERLAY_FEATURE GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION

typedef enum {
  GST_CLCSC_MEMORY_KIND_SYSTEM,
  GST_CLCSC_MEMORY_KIND_RESIDENT, /* memory:ClcscMemory */
  GST_CLCSC_MEMORY_KIND_CUDA,
  GST_CLCSC_MEMORY_KIND_OTHER, /* frames with such features, or with ANY, can only pass through */
} GstClcscMemoryKind;

GstClcscMemoryKind gst_clcsc_features_memory(const GstCapsFeatures *features);

/* For fixed caps. */
GstClcscMemoryKind gst_clcsc_caps_memory(const GstCaps *caps);

static inline gboolean gst_clcsc_caps_can_convert(const GstCaps *caps)
{
  return gst_clcsc_caps_memory(caps) != GST_CLCSC_MEMORY_KIND_OTHER;
}

/* Takes `caps`, and adds each structure that can be converted again, in that kind of memory. */
GstCaps *gst_clcsc_caps_add_memory(GstCaps *caps, GstClcscMemoryKind kind);

/* Takes `caps`, and adds each structure that can be converted again, with overlays or else without. */
GstCaps *gst_clcsc_caps_add_overlays(GstCaps *caps, gboolean with);

/* The structures that have the same features as the first in that kind of memory. They may be none. */
GstCaps *gst_clcsc_caps_in_memory(const GstCaps *caps, GstClcscMemoryKind kind);

/* Whether a structure has the feature by name, and not by being ANY. */
gboolean gst_clcsc_caps_name_feature(const GstCaps *caps, const char *feature);

/* Those that GStreamer 1.22 can allocate in CUDA memory. Later versions have a few more. */
GstCaps *gst_clcsc_caps_cuda_formats(void);

/* Takes caps in CUDA memory, and keeps those formats, and that of the fixed `input` if it is there too. If that would
 * leave none, it keeps them all. */
GstCaps *gst_clcsc_caps_prefer_cuda_formats(GstCaps *caps, const GstCaps *input);

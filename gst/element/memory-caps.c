/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "memory-caps.h"

#include <gst/video/video.h>

static const char *const feature_names[] = {GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY, "memory:ClcscMemory",
                                            "memory:CUDAMemory"};
G_STATIC_ASSERT(G_N_ELEMENTS(feature_names) == GST_CLCSC_MEMORY_KIND_OTHER);

GstClcscMemoryKind gst_clcsc_features_memory(const GstCapsFeatures *features)
{
  g_autoptr(GstCapsFeatures) others = gst_caps_features_copy(features);

  gst_caps_features_remove(others, GST_CAPS_FEATURE_FORMAT_INTERLACED);
  gst_caps_features_remove(others, GST_CLCSC_OVERLAY_FEATURE);
  if (gst_caps_features_is_any(features) || gst_caps_features_get_size(others) > 1)
    return GST_CLCSC_MEMORY_KIND_OTHER;

  /* Features that name nothing are said to contain system memory. */
  GstClcscMemoryKind kind = GST_CLCSC_MEMORY_KIND_SYSTEM;
  while (kind < GST_CLCSC_MEMORY_KIND_OTHER && !gst_caps_features_contains(others, feature_names[kind]))
    kind++;
  return kind;
}

GstClcscMemoryKind gst_clcsc_caps_memory(const GstCaps *caps)
{
  return gst_clcsc_features_memory(gst_caps_get_features(caps, 0));
}

GstCaps *gst_clcsc_caps_add_memory(GstCaps *caps, GstClcscMemoryKind kind)
{
  g_return_val_if_fail(kind < GST_CLCSC_MEMORY_KIND_OTHER, caps);
  for (guint i = 0, count = gst_caps_get_size(caps); i < count; i++) {
    GstClcscMemoryKind own = gst_clcsc_features_memory(gst_caps_get_features(caps, i));
    if (own == kind || own == GST_CLCSC_MEMORY_KIND_OTHER)
      continue;
    const GstStructure *structure = gst_caps_get_structure(caps, i);
    g_autoptr(GstCapsFeatures) unnamed = gst_caps_features_copy(gst_caps_get_features(caps, i));
    gst_caps_features_remove(unnamed, feature_names[own]);
    GstCapsFeatures *named = gst_caps_features_copy(unnamed);
    gst_caps_features_add(named, feature_names[kind]);
    caps = gst_caps_merge_structure_full(caps, gst_structure_copy(structure), named);

    /* Beside another feature, system memory is spelt both with its name and without, and the two do not match. */
    if (kind == GST_CLCSC_MEMORY_KIND_SYSTEM && gst_caps_features_get_size(unnamed) > 0)
      caps = gst_caps_merge_structure_full(caps, gst_structure_copy(structure), g_steal_pointer(&unnamed));
  }
  return caps;
}

GstCaps *gst_clcsc_caps_add_overlays(GstCaps *caps, gboolean with)
{
  for (guint i = 0, count = gst_caps_get_size(caps); i < count; i++) {
    GstClcscMemoryKind kind = gst_clcsc_features_memory(gst_caps_get_features(caps, i));
    if (kind == GST_CLCSC_MEMORY_KIND_OTHER)
      continue;

    /* System memory again has its two spellings. */
    for (gint named = TRUE; named >= (kind != GST_CLCSC_MEMORY_KIND_SYSTEM); named--) {
      GstCapsFeatures *features = gst_caps_features_copy(gst_caps_get_features(caps, i));
      gst_caps_features_remove(features, GST_CLCSC_OVERLAY_FEATURE);
      gst_caps_features_remove(features, feature_names[kind]);
      if (named)
        gst_caps_features_add(features, feature_names[kind]);
      if (with)
        gst_caps_features_add(features, GST_CLCSC_OVERLAY_FEATURE);
      caps = gst_caps_merge_structure_full(caps, gst_structure_copy(gst_caps_get_structure(caps, i)), features);
    }
  }
  return caps;
}

GstCaps *gst_clcsc_caps_in_memory(const GstCaps *caps, GstClcscMemoryKind kind)
{
  GstCaps *kept = gst_caps_new_empty();

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GstCapsFeatures *features = gst_caps_get_features(caps, i);
    if (gst_clcsc_features_memory(features) == kind && !gst_caps_features_is_any(features) &&
        (gst_caps_is_empty(kept) || gst_caps_features_is_equal(features, gst_caps_get_features(kept, 0))))
      gst_caps_append(kept, gst_caps_copy_nth(caps, i));
  }
  return kept;
}

gboolean gst_clcsc_caps_name_feature(const GstCaps *caps, const char *feature)
{
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GstCapsFeatures *features = gst_caps_get_features(caps, i);
    if (!gst_caps_features_is_any(features) && gst_caps_features_contains(features, feature))
      return TRUE;
  }
  return FALSE;
}

GstCaps *gst_clcsc_caps_cuda_formats(void)
{
  return gst_caps_from_string(
      "video/x-raw(ANY), format={I420, YV12, NV12, NV21, P010_10LE, P016_LE, I420_10LE, Y42B, I422_10LE, I422_12LE, "
      "YUY2, UYVY, Y444, Y444_16LE, BGRA, RGBA, RGBx, BGRx, ARGB, ABGR, RGB, BGR, BGR10A2_LE, RGB10A2_LE, RGBP, BGRP, "
      "GBR, GBRA}");
}

GstCaps *gst_clcsc_caps_prefer_cuda_formats(GstCaps *caps, const GstCaps *input)
{
  g_autoptr(GstCaps) known = gst_clcsc_caps_cuda_formats();

  if (gst_clcsc_caps_memory(input) == GST_CLCSC_MEMORY_KIND_CUDA) {
    const char *format = gst_structure_get_string(gst_caps_get_structure(input, 0), "format");
    gst_caps_append_structure_full(known, gst_structure_new("video/x-raw", "format", G_TYPE_STRING, format, NULL),
                                   gst_caps_features_new_any());
  }
  if (gst_caps_can_intersect(caps, known))
    gst_caps_take(&caps, gst_caps_intersect_full(caps, known, GST_CAPS_INTERSECT_FIRST));
  return caps;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "memory-caps.h"

#include <gst/video/video.h>

static const char *const feature_names[] = {GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY, "memory:ClcscMemory"};
G_STATIC_ASSERT(G_N_ELEMENTS(feature_names) == GST_CLCSC_MEMORY_KIND_OTHER);

GstClcscMemoryKind gst_clcsc_features_memory(const GstCapsFeatures *features)
{
  g_autoptr(GstCapsFeatures) others = gst_caps_features_copy(features);

  gst_caps_features_remove(others, GST_CAPS_FEATURE_FORMAT_INTERLACED);
  gst_caps_features_remove(others, GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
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

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "overlay-cache.h"

#include "cpu/overlay-picture.h"
#include "graph/overlays.h"
#include "image/error.h"
#include <string.h>

enum {
  MOST_PIXELS = 1 << 26, /* of all a frame's overlays, at their sizes in the output */
  LEAST_SNAPPED_LENGTH = 16,
};

struct GstClcscOverlayCache {
  GstClcscCpu *cpu;
  GHashTable *pictures; /* those of the last job, by their recipes as GBytes */
  GArray *overlays;     /* the last job's, or NULL */
};

static GHashTable *pictures_new(void)
{
  return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                               (GDestroyNotify)gst_clcsc_overlay_picture_unref);
}

GstClcscOverlayCache *gst_clcsc_overlay_cache_new(void)
{
  GstClcscOverlayCache cache = {gst_clcsc_cpu_new(gst_clcsc_loops_choose()), pictures_new()};

  return g_memdup2(&cache, sizeof cache);
}

void gst_clcsc_overlay_cache_free(GstClcscOverlayCache *cache)
{
  g_clear_pointer(&cache->overlays, g_array_unref);
  g_hash_table_unref(cache->pictures);
  gst_clcsc_cpu_free(cache->cpu);
  g_free(cache);
}

/* An element that adds to an earlier one's overlays leaves that one's meta on the buffer, so a rectangle may be in two.
 */
GPtrArray *gst_clcsc_job_list_rectangles(const GstClcscJob *job)
{
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  GPtrArray *rectangles = g_ptr_array_new();
  gpointer state = NULL;
  GstClcscOverlayPart part;

  for (GstMeta *meta;
       (meta = gst_buffer_iterate_meta_filtered(job->input, &state, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE));) {
    GstVideoOverlayComposition *composition = ((GstVideoOverlayCompositionMeta *)meta)->overlay;
    for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(composition); i++) {
      GstVideoOverlayRectangle *rectangle = gst_video_overlay_composition_get_rectangle(composition, i);
      if (g_hash_table_add(seen, rectangle) && gst_video_overlay_rectangle_get_global_alpha(rectangle) > 0 &&
          gst_clcsc_overlay_part_find(&part, rectangle, &job->geometry))
        g_ptr_array_add(rectangles, rectangle);
    }
  }
  return rectangles;
}

/* Text that was drawn for the output may miss its place by a pixel, because its place is given in whole pixels of
 * the input. Scaling it by that much would only blur it. Either way, it ends up inside the picture. */
static void fit_axis(gint *start, gint *length, gint drawn, gint picture_start, gint picture_length, gboolean scales)
{
  if (scales && ABS(drawn - *length) <= 1 && drawn >= LEAST_SNAPPED_LENGTH && drawn <= picture_length)
    *length = drawn;
  *start = MIN(*start, picture_start + picture_length - *length);
}

static void fit_place(GstClcscOverlayPart *part, const GstClcscGeometry *geometry)
{
  GstVideoRectangle to = geometry->target, *place = &part->place;
  gboolean transposes = geometry->turn.transposes, scales = gst_clcsc_geometry_resizes(geometry);

  fit_axis(&place->x, &place->w, transposes ? part->kept.h : part->kept.w, to.x, to.w, scales);
  fit_axis(&place->y, &place->h, transposes ? part->kept.w : part->kept.h, to.y, to.h, scales);
}

/* Puts it among the `wanted` pictures, and returns a reference. */
static GstClcscOverlayPicture *find_picture(GstClcscOverlayCache *cache, GHashTable *wanted, GstBuffer *pixels,
                                            const GstClcscOverlayRecipe *recipe, GError **error)
{
  g_autoptr(GBytes) key = g_bytes_new(recipe, sizeof *recipe);
  GstClcscOverlayPicture *picture = g_hash_table_lookup(cache->pictures, key);

  picture =
      picture ? g_atomic_rc_box_acquire(picture) : gst_clcsc_overlay_picture_make(cache->cpu, pixels, recipe, error);
  if (picture)
    g_hash_table_insert(wanted, g_steal_pointer(&key), g_atomic_rc_box_acquire(picture));
  return picture;
}

static const GstClcscPass *find_overlay_pass(const GstClcscGraph *graph)
{
  const GstClcscPass *pass = graph->passes.at;

  while (!gst_clcsc_pass_lays_overlays(pass))
    pass++;
  return pass;
}

static gboolean are_equal(const GArray *a, const GArray *b)
{
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): at worst they are gathered again.
  return a->len == b->len && memcmp(a->data, b->data, a->len * sizeof(GstClcscOverlay)) == 0;
}

gboolean gst_clcsc_overlay_cache_prepare(GstClcscOverlayCache *cache, GstClcscJob *job, const GPtrArray *rectangles,
                                         GError **error)
{
  const GstClcscPass *pass = find_overlay_pass(job->graph);
  GstClcscGeometry geometry = {job->geometry.source, pass->geometry.target, job->geometry.turn};
  g_autoptr(GArray) overlays = gst_clcsc_overlays_new();
  g_autoptr(GHashTable) wanted = pictures_new();
  gint64 pixels = 0;

  for (guint i = 0; i < rectangles->len; i++) {
    GstVideoOverlayRectangle *rectangle = rectangles->pdata[i];
    GstClcscOverlayPart part;
    gst_clcsc_overlay_part_find(&part, rectangle, &geometry);
    fit_place(&part, &geometry);
    if ((pixels += (gint64)part.place.w * part.place.h) > MOST_PIXELS)
      return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "A frame's overlays cover more than %d pixels of the output",
                            MOST_PIXELS);

    GstClcscOverlayRecipe recipe = {
        gst_video_overlay_rectangle_get_seqnum(rectangle),
        (gst_video_overlay_rectangle_get_flags(rectangle) & GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA) != 0,
        {part.kept, {0, 0, part.place.w, part.place.h}, geometry.turn},
        pass->out.info.colorimetry,
        (gfloat)job->options->sdr_white};
    GstClcscOverlayPicture *picture = find_picture(cache, wanted, part.pixels, &recipe, error);
    if (!picture)
      return FALSE;
    gst_clcsc_overlays_add(overlays, picture, &part.place, gst_video_overlay_rectangle_get_global_alpha(rectangle));
  }
  g_hash_table_unref(cache->pictures);
  cache->pictures = g_steal_pointer(&wanted);

  /* A device can then tell that nothing has changed. */
  if (!cache->overlays || !are_equal(overlays, cache->overlays)) {
    g_clear_pointer(&cache->overlays, g_array_unref);
    cache->overlays = g_array_ref(overlays);
  }
  job->overlays = g_array_ref(cache->overlays);
  return TRUE;
}

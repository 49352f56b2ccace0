/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "overlays.h"

#include "hdr.h"
#include "resample.h"
#include <math.h>

static GstVideoInfo overlay_info(const Overlay *overlay)
{
  g_autoptr(GstCaps) caps =
      make_caps(overlay->yuv ? "AYUV/2:3:7:1" : "BGRA/sRGB", overlay->width ? overlay->width : overlay->place.w,
                overlay->height ? overlay->height : overlay->place.h, NULL);

  return info_of(caps);
}

/* As it is stored, or with its colours `straight`. Those of YUV stay inside the gamut. */
static Picture *overlay_picture(const Overlay *overlay, gboolean straight)
{
  GstVideoInfo info = overlay_info(overlay);
  Picture *picture = picture_noise(&info, overlay->seed);

  for (int i = 0; i < info.width * info.height; i++) {
    double *alpha = &picture->c[ALPHA].at[i];
    *alpha *= info.width < 12 || ABS(i % info.width - info.width / 2) > 2;
    for (int c = 0; c < 3; c++) {
      double *value = &picture->c[c].at[i];
      *value = overlay->yuv ? round(128 + (*value - 128) / (c > 0 ? 8 : 3)) : *value;
      if (overlay->premultiplied)
        *value = round(*value * *alpha / 255) * (straight && *alpha > 0 ? 255 / *alpha : 1);
    }
  }
  return picture;
}

GstVideoOverlayRectangle *overlay_new(const Overlay *overlay)
{
  GstVideoInfo info = overlay_info(overlay);
  g_autoptr(Picture) picture = overlay_picture(overlay, FALSE);
  g_autoptr(GstBuffer) pixels = frame_of(picture, &info, &(Storage){.padding = 8, .guarded = TRUE});
  GstVideoOverlayRectangle *rectangle = gst_video_overlay_rectangle_new_raw(
      pixels, overlay->place.x, overlay->place.y, (guint)overlay->place.w, (guint)overlay->place.h,
      overlay->premultiplied ? GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA : GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);

  if (overlay->global_alpha > 0)
    gst_video_overlay_rectangle_set_global_alpha(rectangle, overlay->global_alpha);
  return rectangle;
}

GstBuffer *frame_overlay(GstBuffer *frame, GstVideoOverlayRectangle *const *rectangles)
{
  GstVideoOverlayComposition *composition = gst_video_overlay_composition_new(NULL);

  for (; *rectangles; rectangles++)
    gst_video_overlay_composition_add_rectangle(composition, *rectangles);
  gst_buffer_add_video_overlay_composition_meta(frame, composition);
  gst_video_overlay_composition_unref(composition);
  return frame;
}

/* It knows only the turn to the right. */
static GstVideoRectangle place_in_output(GstVideoRectangle place, const GstVideoInfo *in, const GstVideoInfo *out,
                                         const Recipe *recipe)
{
  GstVideoRectangle from = recipe->source.w ? recipe->source : (GstVideoRectangle){0, 0, in->width, in->height};
  GstVideoRectangle to = recipe->target.w ? recipe->target : (GstVideoRectangle){0, 0, out->width, out->height};

  place.x -= from.x;
  place.y -= from.y;
  if (recipe->direction == GST_VIDEO_ORIENTATION_90R) {
    place = (GstVideoRectangle){from.h - place.y - place.h, place.x, place.h, place.w};
    from = (GstVideoRectangle){0, 0, from.h, from.w};
  }
  return (GstVideoRectangle){to.x + place.x * to.w / from.w, to.y + place.y * to.h / from.h, place.w * to.w / from.w,
                             place.h * to.h / from.h};
}

Picture *layer_add(Picture *layer, const Overlay *overlay, const GstVideoInfo *in, const GstVideoInfo *out,
                   const Recipe *recipe)
{
  GstVideoRectangle place = place_in_output(overlay->place, in, out, recipe);
  gboolean is_hdr = out->colorimetry.transfer == GST_VIDEO_TRANSFER_SMPTE2084;
  g_autoptr(GstCaps) caps = make_caps(is_hdr ? "ARGB64/1:1:14:7" : "ARGB64/sRGB", place.w, place.h, NULL);
  GstVideoInfo from = overlay_info(overlay), to = info_of(caps);
  Recipe how = {.direction = recipe->direction, .maps_hdr = is_hdr, .primaries = is_hdr ? bt709_to_bt2020 : NULL};
  g_autoptr(Picture) given = overlay_picture(overlay, TRUE), made = reference_convert(given, &from, &to, &how);

  if (!layer) {
    layer = g_new0(Picture, 1);
    for (int c = 0; c < 4; c++)
      layer->c[c] = plane_new(out->width, out->height);
  }
  for (int y = 0; y < place.h; y++) {
    for (int x = 0; x < place.w; x++) {
      double alpha = *plane_at(&made->c[ALPHA], x, y) / 65535 * (overlay->global_alpha > 0 ? overlay->global_alpha : 1);
      for (int c = 0; c < 4; c++) {
        double *under = plane_at(&layer->c[c], place.x + x, place.y + y);
        *under += alpha * ((c == ALPHA ? 1 : *plane_at(&made->c[c], x, y) / 65535) - *under);
      }
    }
  }
  return layer;
}

static Picture *convert_with(Rig *rig, const Case *c, const Picture *picture, const Overlay *overlays)
{
  g_autoptr(GPtrArray) rectangles = g_ptr_array_new_with_free_func((GDestroyNotify)gst_mini_object_unref);
  GstVideoOverlayRectangle *all[8] = {NULL};

  for (; overlays && overlays->place.w > 0; overlays++) {
    all[rectangles->len] = overlay_new(overlays);
    g_ptr_array_add(rectangles, all[rectangles->len]);
  }
  return convert_case(rig, c, frame_overlay(case_frame(rig, c, picture), all));
}

static void keep_untouched(Picture *wanted, const Picture *plain, const GstVideoInfo *out, const Recipe *recipe)
{
  Recipe down = {.source = recipe->target, .target = recipe->target};

  for (int c = 0; c < (int)out->finfo->n_components; c++) {
    gboolean on_chroma = GST_VIDEO_INFO_IS_YUV(out) && (c == 1 || c == 2);
    const Plane *alpha = &recipe->layer->c[ALPHA];
    Plane touched = on_chroma ? resample(alpha, out, FALSE, out, TRUE, &down) : *alpha;
    for (int i = 0; i < wanted->c[c].width * wanted->c[c].height; i++)
      wanted->c[c].at[i] = touched.at[i] > 1e-9 ? wanted->c[c].at[i] : plain->c[c].at[i];
    g_free(on_chroma ? touched.at : NULL);
  }
}

void check_overlays(const Case *given, const Overlay *overlays)
{
  Case c = *given;
  g_autoptr(Picture) layer = NULL;

  c.has_overlays = TRUE;
  g_autoptr(Rig) rig = start_case(&c, suite_has_device());
  g_autoptr(Picture) picture = picture_noise(&rig->in, c.seed), plain = convert_with(rig, &c, picture, NULL),
                     got = convert_with(rig, &c, picture, overlays);
  for (const Overlay *overlay = overlays; overlay->place.w > 0; overlay++)
    c.recipe.layer = layer = layer_add(layer, overlay, &rig->in, &rig->out, &c.recipe);
  g_autoptr(Picture) wanted = reference_convert(picture, &rig->in, &rig->out, &c.recipe);
  keep_untouched(wanted, plain, &rig->out, &c.recipe);

  double distance = picture_distance(got, wanted);
  fail_unless(distance <= (c.tolerance > 0 ? c.tolerance : TOLERANCE) && picture_distance(got, plain) > 1,
              "%s %dx%d to %s %dx%d is off by %.3f", c.in, c.width, c.height, c.out, rig->out.width, rig->out.height,
              distance);
  if (suite_has_device() && !recipe_has_light(&c.recipe)) {
    GStrv environment = begin_without_device();
    g_autoptr(Rig) in_c = start_case(&c, FALSE);
    g_autoptr(Picture) same = convert_with(in_c, &c, picture, overlays);
    end_without_device(environment);
    fail_unless(element_count(in_c->element, "frames-on-cpu") == 1 && picture_distance(got, same) == 0,
                "%s to %s has other bits in C", c.in, c.out);
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From the properties and the caps to the options that frames are converted with, and the engine that is set up for
 * them. */
#include "element.h"

#include "colour-caps.h"
#include "graph/hdr.h"
#include "tensor-caps.h"
#include "tensors.h"

static gboolean crops_to_other_size(GstClcsc *self, GstBuffer *buffer)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER(self)->in_info;
  const GstVideoCropMeta *crop = gst_clcsc_crop_meta_of(buffer);

  return crop && (crop->width != (guint)info->width || crop->height != (guint)info->height);
}

/* clcsc does not ask for crop metas, but gets a few when it stops passing through to a sink that did. */
static gboolean has_pending_crop(GstClcsc *self, GstBuffer *buffer)
{
  const GstVideoCropMeta *crop = gst_clcsc_crop_meta_of(buffer);

  return crop && (crop->x || crop->y) && !crops_to_other_size(self, buffer);
}

/* `properties` ends with NULL. */
static gboolean controls_any(GstClcsc *self, const char *const *properties)
{
  for (; *properties && gst_object_has_active_control_bindings(GST_OBJECT(self)); properties++) {
    g_autoptr(GstControlBinding) binding = gst_object_get_control_binding(GST_OBJECT(self), *properties);
    if (binding && !gst_control_binding_is_disabled(binding))
      return TRUE;
  }
  return FALSE;
}

GstClcscOptions *gst_clcsc_latest_options(GstClcsc *self, GstBuffer *buffer)
{
  static const char *const geometry[] = {"crop-left", "crop-right", "crop-top", "crop-bottom", "video-direction", NULL};
  static const char *const balance[] = {"brightness", "contrast", "hue", "saturation", NULL};
  gboolean crops = self->resizes || has_pending_crop(self, buffer);
  gboolean animated = self->resizes && controls_any(self, geometry), balances = controls_any(self, balance);
  const GstVideoCropMeta *crop =
      self->resizes && crops_to_other_size(self, buffer) ? gst_clcsc_crop_meta_of(buffer) : NULL;
  /* One that is too large is an error later. */
  gint meta_size[] = {crop ? (gint)MIN(crop->width, GST_CLCSC_MAX_SIZE) : 0,
                      crop ? (gint)MIN(crop->height, GST_CLCSC_MAX_SIZE) : 0};
  GstClcscOptions *options = NULL;

  GST_OBJECT_LOCK(self);
  balances = (balances || self->properties.options.balance.in_use) && !self->keeps_colour;
  if (!self->latest || self->latest->crops != crops || self->latest->animated != animated ||
      self->latest->balance.in_use != balances || memcmp(self->latest->meta_size, meta_size, sizeof meta_size) != 0) {
    g_clear_pointer(&self->latest, gst_clcsc_options_unref);
    self->latest = gst_clcsc_options_copy(&self->properties.options);
    if (self->keeps_colour)
      gst_clcsc_properties_reset_colour(self->latest);
    if (self->makes_tensors)
      self->latest->dither = GST_VIDEO_DITHER_NONE;
    self->latest->resizes = self->resizes;
    self->latest->crops = crops;
    self->latest->animated = animated;
    self->latest->balance.in_use = balances;
    memcpy(self->latest->meta_size, meta_size, sizeof meta_size);
    if (self->latest->direction == GST_VIDEO_ORIENTATION_AUTO) {
      self->latest->direction = self->auto_direction;
      self->latest->crop_view = self->tagged_direction;
    }
    self->latest->add_borders &= self->resizes && !self->latest->converter_config;
  }
  gst_clcsc_options_replace(&options, self->latest);
  GST_OBJECT_UNLOCK(self);
  return options;
}

/* Overlays aside. */
static gboolean would_pass_through(GstClcsc *self, const GstClcscOptions *options)
{
  const GstVideoFilter *filter = GST_VIDEO_FILTER(self);

  return self->can_convert ? !self->moves_memory && !self->deinterlacing.active &&
                                 gst_clcsc_is_passthrough(&filter->in_info, &filter->out_info, options)
                           : !gst_clcsc_options_force_conversion(options);
}

static gboolean passes_through(GstClcsc *self, const GstClcscOptions *options)
{
  return would_pass_through(self, options) && !gst_clcsc_blends(self);
}

/* Whether the two cut as much from each axis. */
static gboolean crops_alike(const GstClcscOptions *a, const GstClcscOptions *b)
{
  GstClcscSides one = gst_clcsc_crop_sides(a), other = gst_clcsc_crop_sides(b);

  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++)
    if (one.first[axis] - other.first[axis] != other.last[axis] - one.last[axis])
      return FALSE;
  return TRUE;
}

static gboolean needs_other_tensor(GstClcsc *self, GstCaps *in, const GstClcscOptions *options)
{
  g_autoptr(GstCaps) chosen = gst_clcsc_tensor_caps_choose(in, self->offers.caps, &self->tensor, options),
                     present = gst_pad_get_current_caps(GST_BASE_TRANSFORM_SRC_PAD(self));

  return !present || !gst_caps_is_equal(chosen, present);
}

/* Whether the options make the element choose other caps. For a crop, that is worked out from downstream's last offers,
 * because asking again would take a renegotiation, and a zoom changes the crop with every frame. */
static gboolean needs_other_caps(GstClcsc *self, const GstClcscOptions *options)
{
  const GstVideoInfo *out = &GST_VIDEO_FILTER(self)->out_info;
  const GstClcscOptions *old = self->in_use;
  GstVideoInfo wanted;

  if (!old || !self->offers.caps)
    return FALSE;
  if (gst_clcsc_turn_of(options->direction).transposes != gst_clcsc_turn_of(old->direction).transposes ||
      gst_clcsc_options_prefer_sdr(options) != gst_clcsc_options_prefer_sdr(old) ||
      options->deinterlace != old->deinterlace || options->fields != old->fields ||
      g_strcmp0(options->input_colorimetry, old->input_colorimetry) != 0)
    return TRUE;

  /* Much else bears on whether fields are scaled, and on their order. A controller changes neither. */
  if (crops_alike(options, old) &&
      (!GST_VIDEO_INFO_IS_INTERLACED(&self->deinterlacing.stream) || (options->animated && old->animated)))
    return FALSE;
  g_autoptr(GstCaps) in = gst_pad_get_current_caps(GST_BASE_TRANSFORM_SINK_PAD(self));
  if (self->makes_tensors)
    return in && needs_other_tensor(self, in, options);
  g_autoptr(GstCaps) chosen = in ? gst_clcsc_caps_choose(in, &self->offers, options) : NULL;
  if (!chosen || !gst_video_info_from_caps(&wanted, chosen))
    return FALSE;

  /* A zoom that passes through the input's own size goes on deinterlacing. */
  gboolean scan_differs =
      wanted.interlace_mode != out->interlace_mode && !(options->animated && self->deinterlacing.active);
  return wanted.width != out->width || wanted.height != out->height || scan_differs ||
         gst_clcsc_field_orders_differ(&wanted, out);
}

gboolean gst_clcsc_adjust(GstClcsc *self, GstClcscOptions *options)
{
  if (!GST_VIDEO_FILTER(self)->negotiated)
    return FALSE;
  if (options == self->in_use)
    return TRUE;
  gboolean passthrough = passes_through(self, options);
  if (needs_other_caps(self, options) ||
      (!self->can_convert && (!passthrough || options->balance.in_use != self->in_use->balance.in_use)) ||
      would_pass_through(self, options) != self->blending.would_pass_through ||
      passthrough != gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(self)))
    return FALSE;
  gst_clcsc_options_replace(&self->in_use, options);
  return TRUE;
}

void gst_clcsc_use_options(GstClcsc *self, GstClcscOptions *options)
{
  GST_VIDEO_FILTER(self)->negotiated = gst_clcsc_adjust(self, options);
  if (needs_other_caps(self, options))
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
  gst_clcsc_options_replace(&self->in_use, options);
}

void gst_clcsc_use_latest_options(GstClcsc *self)
{
  g_autoptr(GstClcscOptions) options = gst_clcsc_latest_options(self, NULL);

  gst_clcsc_use_options(self, options);
}

void gst_clcsc_note_geometry(GstClcsc *self, const GstClcscGeometry *geometry, const GstVideoCropMeta *crop)
{
  GstClcscCanvas canvas = self->blending.would_pass_through
                              ? (GstClcscCanvas){0}
                              : gst_clcsc_canvas_for(&GST_VIDEO_FILTER(self)->in_info, geometry);

  GST_OBJECT_LOCK(self);
  self->geometry = *geometry;
  self->canvas = canvas;
  self->upstream_x = crop ? crop->x : 0;
  self->upstream_y = crop ? crop->y : 0;
  GST_OBJECT_UNLOCK(self);
}

void gst_clcsc_note_hdr_peak(GstClcsc *self, const GstCaps *caps)
{
  gdouble peak = gst_clcsc_hdr_peak_of(caps);

  GST_OBJECT_LOCK(self);
  if (peak != self->properties.options.peak_in_caps)
    g_clear_pointer(&self->latest, gst_clcsc_options_unref);
  self->properties.options.peak_in_caps = peak;
  GST_OBJECT_UNLOCK(self);
}

/* Resident memory can be mapped like any other, and any other can stand in for it. So it takes a pass only to bring a
 * frame to a device that has memory of its own, and kernels that can read it. */
gboolean gst_clcsc_moves_memory(GstClcsc *self, const GstCaps *in_caps, const GstCaps *out_caps)
{
  GstClcscMemoryKind from = gst_clcsc_caps_memory(in_caps), to = gst_clcsc_caps_memory(out_caps);
  GstVideoInfo out;

  if (from == GST_CLCSC_MEMORY_KIND_CUDA || to == GST_CLCSC_MEMORY_KIND_CUDA)
    return from != to;
  return from != to && to == GST_CLCSC_MEMORY_KIND_RESIDENT && gst_clcsc_video_info_from_caps(&out, out_caps) &&
         gst_clcsc_layout_of(out.finfo) && !gst_clcsc_engine_works_in_host_memory(self->engine);
}

static gboolean read_caps(GstClcsc *self, GstCaps *in_caps, GstCaps *out_caps, GstClcscOutlook *outlook, GError **error)
{
  GstVideoInfo *in = &GST_VIDEO_FILTER(self)->in_info, *out = &GST_VIDEO_FILTER(self)->out_info;
  g_autoptr(GstCaps) relabelled = gst_clcsc_caps_relabel(in_caps, self->in_use, error);

  if (!relabelled)
    return FALSE;
  if (!gst_clcsc_video_info_from_caps(in, relabelled) ||
      (!self->makes_tensors && !gst_clcsc_video_info_from_caps(out, out_caps))) {
    g_autofree char *from = gst_caps_to_string(in_caps), *to = gst_caps_to_string(out_caps);
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED,
                          "The caps are incomplete, or a frame would pass GStreamer's limit of 4 GiB: %s to %s", from,
                          to);
  }
  outlook->stored = gst_clcsc_deinterlacing_configure(self, in_caps, out_caps);
  if (!self->makes_tensors)
    return TRUE;
  gst_clcsc_tensor_ignore_fields(in);
  return gst_clcsc_tensor_info_from_caps(out, out_caps, &self->tensor, in, error);
}

/* Upstream is offered only memory that can be converted from now on, and most elements then change to that. */
static void ask_for_memory_to_balance(GstClcsc *self, const char *features)
{
  g_autoptr(GError) reason = NULL;

  gst_clcsc_fail(&reason, GST_CLCSC_ERROR_UNSUPPORTED, "Frames with the caps features %s can only pass through",
                 features);
  gst_clcsc_report_warning(&self->report, reason, "The colour balance applies once upstream gives other memory");
  gst_base_transform_reconfigure_sink(GST_BASE_TRANSFORM(self));
}

static gboolean check_foreign_memory(GstClcsc *self, const GstCaps *caps, gboolean passthrough, GError **error)
{
  g_autofree char *features = gst_caps_features_to_string(gst_caps_get_features(caps, 0));

  if (!passthrough)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED,
                          "Frames with the caps features %s can only pass through, and so cannot be turned, "
                          "cropped, deinterlaced, relabelled, graded or laid over a background",
                          features);
  if (self->in_use->balance.in_use)
    ask_for_memory_to_balance(self, features);
  return TRUE;
}

static gboolean configure(GstClcsc *self, GstCaps *in_caps, GstCaps *out_caps, GError **error)
{
  const GstVideoInfo *in = &GST_VIDEO_FILTER(self)->in_info, *out = &GST_VIDEO_FILTER(self)->out_info;
  GstClcscOutlook outlook = {0};
  GstClcscGeometry geometry;

  if (!read_caps(self, in_caps, out_caps, &outlook, error))
    return FALSE;
  GST_OBJECT_LOCK(self);
  self->most_boxes = self->makes_tensors ? gst_clcsc_tensors_most_boxes(out, self->tensor.slots) : 0;
  GST_OBJECT_UNLOCK(self);

  self->can_convert = gst_clcsc_caps_can_convert(in_caps) && GST_VIDEO_INFO_N_COMPONENTS(in) > 0;
  self->in_memory = gst_clcsc_caps_memory(in_caps);
  self->out_memory = gst_clcsc_caps_memory(out_caps);
  self->moves_memory = gst_clcsc_moves_memory(self, in_caps, out_caps);
  gst_clcsc_blending_configure(self, in_caps, out_caps);
  self->blending.would_pass_through = would_pass_through(self, self->in_use);
  gst_clcsc_geometry_init(&geometry, in, out, self->in_use, NULL, NULL);
  gst_clcsc_note_geometry(self, &geometry, NULL);

  gboolean passthrough = passes_through(self, self->in_use);
  if (!self->can_convert && !check_foreign_memory(self, in_caps, passthrough, error))
    return FALSE;
  if (!passthrough && !gst_clcsc_cuda_prepare(self, in_caps, out_caps, error))
    return FALSE;
  gst_base_transform_set_passthrough(GST_BASE_TRANSFORM(self), passthrough);

  /* If only overlays stand in the way, upstream is about to be told to blend them, so no device is opened yet. */
  outlook.passes_through = self->blending.would_pass_through;
  if (!gst_clcsc_engine_configure(self->engine, in, out, self->in_use, outlook, error))
    return FALSE;
  GST_OBJECT_LOCK(self);
  gst_object_replace((GstObject **)&self->frame_allocator, GST_OBJECT(gst_clcsc_engine_allocator(self->engine)));
  GST_OBJECT_UNLOCK(self);
  return TRUE;
}

gboolean gst_clcsc_set_caps(GstBaseTransform *transform, GstCaps *in_caps, GstCaps *out_caps)
{
  GstClcsc *self = GST_CLCSC(transform);
  g_autoptr(GError) error = NULL;

  GST_VIDEO_FILTER(self)->negotiated = self->engine && configure(self, in_caps, out_caps, &error);
  if (error)
    gst_clcsc_report_error(&self->report, error);
  gst_clcsc_report_post(&self->report);
  return GST_VIDEO_FILTER(self)->negotiated;
}

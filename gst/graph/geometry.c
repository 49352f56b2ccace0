/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry.h"

#include "image/error.h"
#include "image/video-info.h"
#include <math.h>
#include <string.h>

const GstVideoCropMeta *gst_clcsc_crop_meta_of(GstBuffer *buffer)
{
  const GstVideoCropMeta *crop = buffer ? gst_buffer_get_video_crop_meta(buffer) : NULL;

  return crop && crop->width > 0 && crop->height > 0 ? crop : NULL;
}

static gboolean read_crop(GstVideoRectangle *source, GstBuffer *buffer, GError **error)
{
  const GstVideoCropMeta *crop = gst_clcsc_crop_meta_of(buffer);
  const GstVideoMeta *video = gst_buffer_get_video_meta(buffer);
  guint width = MIN(video ? video->width : (guint)source->w, GST_CLCSC_MAX_SIZE);
  guint height = MIN(video ? video->height : (guint)source->h, GST_CLCSC_MAX_SIZE);

  if (!crop)
    return TRUE;
  if ((guint64)crop->x + crop->width > width || (guint64)crop->y + crop->height > height)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "The crop meta (%ux%u at %u,%u) is not inside the %ux%u frame",
                          crop->width, crop->height, crop->x, crop->y, width, height);
  *source = (GstVideoRectangle){(gint)crop->x, (gint)crop->y, (gint)crop->width, (gint)crop->height};
  return TRUE;
}

static void cut(GstVideoRectangle *area, GstClcscSides sides)
{
  area->x += sides.first[HORIZONTAL];
  area->y += sides.first[VERTICAL];
  area->w -= sides.first[HORIZONTAL] + sides.last[HORIZONTAL];
  area->h -= sides.first[VERTICAL] + sides.last[VERTICAL];
}

GstClcscSides gst_clcsc_crop_sides(const GstClcscOptions *options)
{
  Turn view = gst_clcsc_turn_of(options->crop_view);

  return gst_clcsc_turn_sides_back(
      &view, (GstClcscSides){{options->crop_left, options->crop_top}, {options->crop_right, options->crop_bottom}});
}

static gboolean cut_sides(GstVideoRectangle *source, const GstClcscOptions *options, GError **error)
{
  GstClcscSides sides = gst_clcsc_crop_sides(options);

  if (sides.first[HORIZONTAL] >= source->w - sides.last[HORIZONTAL] ||
      sides.first[VERTICAL] >= source->h - sides.last[VERTICAL])
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS,
                          "crop-left=%d crop-right=%d crop-top=%d crop-bottom=%d leave nothing of the %dx%d picture",
                          options->crop_left, options->crop_right, options->crop_top, options->crop_bottom, source->w,
                          source->h);
  cut(source, sides);
  return TRUE;
}

/* Each field would become columns, which no interlaced frame has. */
static gboolean check_scan(const Turn *turn, const GstVideoInfo *in, GstBuffer *buffer, GError **error)
{
  return !turn->transposes || !buffer || gst_clcsc_scan_of(in, buffer) == GST_CLCSC_SCAN_PROGRESSIVE ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS,
                        "Interlaced frames cannot take a quarter turn (video-direction). They stay interlaced because "
                        "deinterlace=never, or downstream takes no others");
}

gboolean gst_clcsc_field_orders_differ(const GstVideoInfo *in, const GstVideoInfo *out)
{
  GstVideoFieldOrder from = GST_VIDEO_INFO_FIELD_ORDER(in), to = GST_VIDEO_INFO_FIELD_ORDER(out);

  return from != GST_VIDEO_FIELD_ORDER_UNKNOWN && to != GST_VIDEO_FIELD_ORDER_UNKNOWN && from != to;
}

/* Caps that name a field order decide. Otherwise each buffer's flags give it, and so it can follow the crop. */
static gboolean swaps_fields(const GstClcscGeometry *geometry, const GstVideoInfo *in, const GstVideoInfo *out,
                             GstBuffer *buffer)
{
  if (!buffer || gst_clcsc_scan_of(in, buffer) == GST_CLCSC_SCAN_PROGRESSIVE)
    return FALSE;
  if (GST_VIDEO_INFO_FIELD_ORDER(out) != GST_VIDEO_FIELD_ORDER_UNKNOWN)
    return gst_clcsc_field_orders_differ(in, out);
  return geometry->source.y % 2 == 1 && !geometry->turn.mirrors[VERTICAL];
}

GstClcscField gst_clcsc_geometry_source_field(const GstClcscGeometry *geometry, GstClcscField field)
{
  if (!geometry->swaps_fields || field == GST_CLCSC_FIELD_NONE)
    return field;
  return field == GST_CLCSC_FIELD_TOP ? GST_CLCSC_FIELD_BOTTOM : GST_CLCSC_FIELD_TOP;
}

GstClcscScan gst_clcsc_geometry_target_scan(const GstClcscGeometry *geometry, GstClcscScan scan)
{
  return scan == GST_CLCSC_SCAN_INTERLEAVED
             ? scan
             : (GstClcscScan)gst_clcsc_geometry_source_field(geometry, (GstClcscField)scan);
}

/* The width of the turned source over its height, counted in the output's pixels. */
static gdouble aspect_of(const GstClcscGeometry *geometry, const GstVideoInfo *in, const GstVideoInfo *out)
{
  gdouble across = (gdouble)geometry->source.w * in->par_n, down = (gdouble)geometry->source.h * in->par_d;
  gboolean transposes = geometry->turn.transposes;

  return (transposes ? down : across) * out->par_d / ((transposes ? across : down) * out->par_n);
}

static void shorten(gint *start, gint *length, gdouble share)
{
  gint kept = MAX(1, (gint)lround(*length * share + 1e-9));

  *start += (*length - kept) / 2;
  *length = kept;
}

static void crop_to_fit(GstClcscGeometry *geometry, gdouble aspect)
{
  GstVideoRectangle *source = &geometry->source;
  gdouble excess = aspect * geometry->target.h / geometry->target.w;

  if ((excess > 1) != geometry->turn.transposes)
    shorten(&source->x, &source->w, MIN(excess, 1 / excess));
  else
    shorten(&source->y, &source->h, MIN(excess, 1 / excess));
}

gint gst_clcsc_size_step(const GstVideoFormatInfo *format, gboolean interlaced, Axis axis)
{
  gint fields = interlaced && axis == VERTICAL && gst_clcsc_format_is_subsampled(format) ? 2 : 1;

  return fields * gst_clcsc_format_chroma_factor(format, axis);
}

/* What the element rounded the output's length to a multiple of; 1 if it did not pick that length. */
static gint picked_step(const GstVideoInfo *out, const GstClcscOptions *options, Axis axis)
{
  return options->picks_size[axis] ? gst_clcsc_size_step(out->finfo, GST_VIDEO_INFO_IS_INTERLACED(out), axis) : 1;
}

/* Where only that rounding makes the output smaller, the last rows and columns of the upright picture are cut off. */
static void cut_to_picked_size(GstClcscGeometry *geometry, const GstVideoInfo *in, const GstVideoInfo *out,
                               const GstClcscOptions *options)
{
  GstVideoRectangle turned = gst_clcsc_geometry_turned_source(geometry);
  const gint excess[] = {turned.w - out->width, turned.h - out->height};
  gboolean transposes = geometry->turn.transposes;
  GstClcscSides sides = {0};

  if ((gint64)out->par_n * (transposes ? in->par_n : in->par_d) !=
      (gint64)out->par_d * (transposes ? in->par_d : in->par_n))
    return;
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++) {
    if (excess[axis] < 0 || excess[axis] >= picked_step(out, options, axis))
      return;
    sides.last[axis] = excess[axis];
  }
  cut(&geometry->source, gst_clcsc_turn_sides_back(&geometry->turn, sides));
}

/* A border of one pixel looks like a fault, and a picture that is stretched by as much does not. Nor does the element's
 * own rounding of the size earn a border. */
static gboolean nearly_fills(gdouble length, gint room, gint step)
{
  return fabs(round(length + 1e-9) - room) <= MAX(1, step / 2.0);
}

/* The picture starts on a whole chroma sample, and in an interlaced frame on a row of the top field. */
static GstVideoRectangle letterbox(gdouble aspect, const GstVideoInfo *out, const GstClcscOptions *options)
{
  gint fields = GST_VIDEO_INFO_IS_INTERLACED(out) ? 2 : 1;
  gdouble width = out->height * aspect, height = out->width / aspect;
  GstVideoRectangle target = {0, 0, out->width, out->height};

  if (nearly_fills(width, out->width, picked_step(out, options, HORIZONTAL)) ||
      nearly_fills(height, out->height, picked_step(out, options, VERTICAL)))
    return target;
  target.w = (gint)MIN(MAX(1, round(width + 1e-9)), out->width);
  target.h = (gint)MIN(MAX(fields, round(height + 1e-9)), out->height);
  target.x = GST_ROUND_DOWN_N((out->width - target.w) / 2, gst_clcsc_format_chroma_factor(out->finfo, HORIZONTAL));
  target.y =
      GST_ROUND_DOWN_N((out->height - target.h) / 2, fields * gst_clcsc_format_chroma_factor(out->finfo, VERTICAL));
  return target;
}

static void keep_shape(GstClcscGeometry *geometry, const GstVideoInfo *in, const GstVideoInfo *out,
                       const GstClcscOptions *options)
{
  if (in->par_n <= 0 || out->par_n <= 0)
    return;
  cut_to_picked_size(geometry, in, out, options);
  if (options->crop_to_fit)
    crop_to_fit(geometry, aspect_of(geometry, in, out));
  else if (options->add_borders)
    geometry->target = letterbox(aspect_of(geometry, in, out), out, options);
}

gboolean gst_clcsc_geometry_init(GstClcscGeometry *geometry, const GstVideoInfo *in, const GstVideoInfo *out,
                                 const GstClcscOptions *options, GstBuffer *buffer, GError **error)
{
  *geometry = (GstClcscGeometry){
      {0, 0, in->width, in->height}, {0, 0, out->width, out->height}, gst_clcsc_turn_of(options->direction)};
  if ((options->crops && buffer && !read_crop(&geometry->source, buffer, error)) ||
      !cut_sides(&geometry->source, options, error) || !check_scan(&geometry->turn, in, buffer, error))
    return FALSE;
  if (!options->scales_objects)
    keep_shape(geometry, in, out, options);
  geometry->swaps_fields = swaps_fields(geometry, in, out, buffer);
  return TRUE;
}

GstClcscGeometry gst_clcsc_geometry_of_part(const GstClcscGeometry *whole, const GstVideoRectangle *part,
                                            const GstVideoInfo *in, const GstVideoInfo *out,
                                            const GstClcscOptions *options)
{
  GstClcscGeometry geometry = {*part, whole->target, whole->turn};

  keep_shape(&geometry, in, out, options);
  return geometry;
}

GstClcscGeometry gst_clcsc_geometry_expected(const GstVideoInfo *in, const GstVideoInfo *out,
                                             const GstClcscOptions *options)
{
  GstVideoInfo cropped = *in;
  GstClcscGeometry geometry;

  if (options->meta_size[HORIZONTAL] > 0) {
    cropped.width = options->meta_size[HORIZONTAL];
    cropped.height = options->meta_size[VERTICAL];
  }
  gst_clcsc_geometry_init(&geometry, &cropped, out, options, NULL, NULL);
  return geometry;
}

gboolean gst_clcsc_geometry_resizes(const GstClcscGeometry *geometry)
{
  GstVideoRectangle turned = gst_clcsc_geometry_turned_source(geometry);

  return turned.w != geometry->target.w || turned.h != geometry->target.h;
}

gboolean gst_clcsc_geometry_enlarges(const GstClcscGeometry *geometry)
{
  return gst_clcsc_geometry_resizes(geometry) &&
         (gint64)geometry->target.w * geometry->target.h >= (gint64)geometry->source.w * geometry->source.h;
}

gboolean gst_clcsc_geometry_equal(const GstClcscGeometry *a, const GstClcscGeometry *b)
{
  return memcmp(a, b, sizeof *a) == 0;
}

GstVideoRectangle gst_clcsc_geometry_turned_source(const GstClcscGeometry *geometry)
{
  GstVideoRectangle source = geometry->source;

  return geometry->turn.transposes ? (GstVideoRectangle){source.y, source.x, source.h, source.w} : source;
}

void gst_clcsc_geometry_map_point(const GstClcscGeometry *geometry, gdouble *x, gdouble *y)
{
  const GstVideoRectangle *from = &geometry->source, *to = &geometry->target;
  GstVideoRectangle turned = gst_clcsc_geometry_turned_source(geometry);
  Turn turn = geometry->turn;
  gdouble across = turn.mirrors[HORIZONTAL] ? from->x + from->w - *x : *x - from->x;
  gdouble down = turn.mirrors[VERTICAL] ? from->y + from->h - *y : *y - from->y;

  *x = (turn.transposes ? down : across) * to->w / turned.w + to->x;
  *y = (turn.transposes ? across : down) * to->h / turned.h + to->y;
}

void gst_clcsc_geometry_unmap_point(const GstClcscGeometry *geometry, gdouble *x, gdouble *y)
{
  const GstVideoRectangle *from = &geometry->source, *to = &geometry->target;
  GstVideoRectangle turned = gst_clcsc_geometry_turned_source(geometry);
  Turn turn = geometry->turn;
  gdouble column = (*x - to->x) * turned.w / to->w, row = (*y - to->y) * turned.h / to->h;
  gdouble across = turn.transposes ? row : column, down = turn.transposes ? column : row;

  *x = from->x + (turn.mirrors[HORIZONTAL] ? from->w - across : across);
  *y = from->y + (turn.mirrors[VERTICAL] ? from->h - down : down);
}

GstVideoRectangle gst_clcsc_geometry_map_area(const GstClcscGeometry *geometry, const GstVideoRectangle *area)
{
  gdouble x[] = {area->x, (gdouble)area->x + area->w}, y[] = {area->y, (gdouble)area->y + area->h};

  gst_clcsc_geometry_map_point(geometry, &x[0], &y[0]);
  gst_clcsc_geometry_map_point(geometry, &x[1], &y[1]);
  gint left = (gint)lround(MIN(x[0], x[1])), top = (gint)lround(MIN(y[0], y[1]));
  return (GstVideoRectangle){left, top, (gint)lround(MAX(x[0], x[1])) - left, (gint)lround(MAX(y[0], y[1])) - top};
}

GstVideoRectangle gst_clcsc_geometry_clip(const GstClcscGeometry *geometry, gint64 x, gint64 y, gint64 width,
                                          gint64 height)
{
  const GstVideoRectangle *crop = &geometry->source;
  gint64 left = MAX(x, crop->x), right = MIN(x + width, crop->x + crop->w);
  gint64 top = MAX(y, crop->y), bottom = MIN(y + height, crop->y + crop->h);

  return (GstVideoRectangle){(gint)left, (gint)top, (gint)MAX(right - left, -1), (gint)MAX(bottom - top, -1)};
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "split.h"

#include "fixed.h"
#include "order.h"
#include "output.h"
#include <string.h>

/* The vertical filter is several times as fast, since neighbouring samples share their weights. */
enum { MOST_GROWTH = 4 };

typedef struct {
  GstClcscPasses *passes;
  const GstClcscPasses *earlier;
  const GstClcscOptions *options;
  const GstClcscImage *out;
  gboolean keeps_alpha;

  GstClcscPass pass;         /* the one that is being filled. Its geometry is what is still to be done to its input */
  GstVideoRectangle picture; /* the size after the operations so far */
  gboolean holds_codes;      /* they have left the input's code values as they are, but for a weight */
} Splitter;

/* Ends the pass, and starts one that reads all that it writes. */
static void start_next_pass(Splitter *splitter)
{
  const GstClcscPass *last = &splitter->pass;

  gst_clcsc_passes_append(splitter->passes, last);
  splitter->pass = (GstClcscPass){.in = last->out,
                                  .geometry.source = {0, 0, last->out.info.width, last->out.info.height},
                                  .whole_pixels = last->whole_pixels};
}

/* For a pass that hands its input on with the same rows and fields, and leaves the geometry to the next. */
static void start_next_pass_with(Splitter *splitter, const GstClcscGeometry *geometry)
{
  splitter->pass.geometry = (GstClcscGeometry){
      .target = {0, 0, splitter->pass.out.info.width, splitter->pass.out.info.height}, .turn = geometry->turn};
  start_next_pass(splitter);
  splitter->pass.geometry = *geometry;
}

static GstClcscImage floats_like(const GstClcscImage *image, gint n_components, gboolean holds_codes)
{
  GstClcscImage floats = {image->info, gst_clcsc_layout_of_planes(image->layout.format, n_components, TRUE),
                          GST_CLCSC_NOT_SUBSAMPLED, .scan = image->scan};

  gst_clcsc_layout_subsample(&floats.layout, 1, 1);
  for (gint c = 0; !holds_codes && c < MIN(n_components, 3); c++)
    floats.layout.components[c].depth = 0;
  return floats;
}

static void design_filters(const Splitter *splitter, GstClcscPass *pass, GstClcscScaling scaling)
{
  gst_clcsc_pass_complete_scaling(pass, &scaling);
  for (gint i = 0; splitter->earlier && i < splitter->earlier->count && !pass->filters; i++) {
    GstClcscFilters *known = splitter->earlier->at[i].filters;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): at worst it designs them again.
    if (known && memcmp(&known->scaling, &scaling, sizeof scaling) == 0)
      pass->filters = g_atomic_rc_box_acquire(known);
  }
  if (!pass->filters)
    pass->filters = gst_clcsc_filters_new(&scaling);
}

/* Whether the picture between the two filters would be far larger than the input and the output together. The other
 * order's is then smaller than either, so the time is always linear in the pixels. */
static gboolean grows_too_much(const GstClcscGeometry *geometry)
{
  const GstVideoRectangle in = gst_clcsc_geometry_turned_source(geometry), *out = &geometry->target;

  return (gint64)in.w * out->h > MOST_GROWTH * ((gint64)in.w * in.h + (gint64)out->w * out->h);
}

/* Takes the reading and the horizontal filter out of the pass, into one before it. */
static void scale_across_first(Splitter *splitter, GstClcscScaling scaling)
{
  GstClcscPass *down = &splitter->pass;
  const GstClcscImage *in = &down->in;
  gint width = gst_clcsc_scaling_width_between(&scaling);
  gint height =
      in->scan == GST_CLCSC_SCAN_PROGRESSIVE || in->scan == GST_CLCSC_SCAN_INTERLEAVED ? in->rows[0] : 2 * in->rows[0];
  GstClcscPass across = {GST_CLCSC_OP_SCALE,
                         *in,
                         floats_like(in, in->layout.n_components, in->layout.components[0].depth > 0),
                         {down->skipped[HORIZONTAL], down->skipped[VERTICAL]},
                         .geometry.target = {0, 0, width, height},
                         .chroma_centre = down->chroma_centre,
                         .before = down->before};

  gst_clcsc_layout_subsample(&across.out.layout, 1, in->layout.chroma_factor[VERTICAL]);
  gst_clcsc_image_resize(&across.out, width, height);
  across.out.rows[1] = in->rows[1];
  scaling.part = GST_CLCSC_SCALES_ACROSS;
  design_filters(splitter, &across, scaling);
  gst_clcsc_passes_append(splitter->passes, &across);

  down->in = across.out;
  down->skipped[HORIZONTAL] = down->skipped[VERTICAL] = down->chroma_centre = down->before.count = 0;
}

static void describe_scaling(Splitter *splitter)
{
  GstClcscPass *pass = &splitter->pass;
  GstClcscScaling scaling = gst_clcsc_pass_scaling(pass, splitter->options);

  if (scaling.part == GST_CLCSC_SCALES_BOTH && grows_too_much(&pass->geometry)) {
    scale_across_first(splitter, scaling);
    scaling.part = GST_CLCSC_SCALES_DOWN;
  }
  design_filters(splitter, pass, scaling);
}

/* Whether chroma up can take a mirrored axis of the stored frame. It needs whole samples, and reaches only the nearest.
 * A field that is mirrored must also move back to its own rows. */
static gboolean mirrors_plainly(const GstClcscPass *pass, Axis axis, gint length)
{
  GstClcscGrid grid = gst_clcsc_chroma_grid(&pass->in.siting, axis, GST_CLCSC_FIELD_NONE);

  return !pass->geometry.turn.mirrors[axis] || (length % grid.factor == 0 && (grid.factor <= 2 || grid.phase > 0) &&
                                                !(axis == VERTICAL && GST_VIDEO_INFO_IS_INTERLACED(&pass->in.info)));
}

/* Only the scaler can crop at any place, paint borders, or shift samples by other than the usual steps. */
static gboolean needs_scaler(const GstClcscPass *pass)
{
  const GstClcscGeometry *geometry = &pass->geometry;
  GstVideoRectangle whole = {0, 0, pass->out.info.width, pass->out.info.height};
  GstClcscGeometry turned = {gst_clcsc_geometry_turned_source(geometry), geometry->target,
                             .swaps_fields = geometry->swaps_fields};

  return !gst_clcsc_geometry_equal(&turned, &(GstClcscGeometry){whole, whole}) ||
         !mirrors_plainly(pass, HORIZONTAL, geometry->source.w) || !mirrors_plainly(pass, VERTICAL, geometry->source.h);
}

/* Has the pass put the picture at `target` in `out`. */
static void complete_pass(Splitter *splitter, const GstClcscImage *out, const GstVideoRectangle *target)
{
  GstClcscPass *pass = &splitter->pass;

  pass->out = *out;
  pass->geometry.target = *target;
  gst_clcsc_pass_set_chroma_mode(pass, splitter->options->chroma_mode);
  if (pass->operation == GST_CLCSC_OP_NONE && needs_scaler(pass))
    pass->operation = GST_CLCSC_OP_SCALE;

  /* Chroma that depends on luma has to meet it on the luma grid. */
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++)
    pass->moves_chroma[axis] =
        pass->whole_pixels || (!gst_clcsc_pass_scales(pass) && (pass->matrix.pattern == GST_CLCSC_MATRIX_FULL ||
                                                                !gst_clcsc_images_share_grid(&pass->in, out, axis)));
  if (gst_clcsc_pass_scales(pass))
    describe_scaling(splitter);
}

static void end_pass_in_floats(Splitter *splitter)
{
  const GstClcscPass *pass = &splitter->pass;
  gint has = pass->in.layout.n_components, colours = pass->after.count > 0 ? 3 : MIN(has, 3);
  GstClcscImage floats = floats_like(&pass->in, splitter->keeps_alpha ? 4 : colours, splitter->holds_codes);
  GstVideoRectangle whole = splitter->picture;

  /* Each field needs a row. */
  whole.h = MAX(whole.h, pass->in.scan == GST_CLCSC_SCAN_PROGRESSIVE ? 1 : 2);
  floats.scan = gst_clcsc_geometry_target_scan(&pass->geometry, pass->in.scan);
  gst_clcsc_image_resize(&floats, whole.w, whole.h);
  complete_pass(splitter, &floats, &whole);
  start_next_pass(splitter);
}

static gboolean has_operations(const GstClcscPass *pass)
{
  return pass->operation != GST_CLCSC_OP_NONE || pass->after.count > 0;
}

static void add_turn(Splitter *splitter, const Turn *turn)
{
  GstClcscPass *pass = &splitter->pass;

  if (has_operations(pass))
    end_pass_in_floats(splitter);
  GstClcscGeometry geometry = pass->geometry;
  gint centre = pass->chroma_centre;

  geometry.turn = *turn;
  pass->operation = GST_CLCSC_OP_TURN;
  pass->out = gst_clcsc_image_turned(&pass->in, turn);
  pass->chroma_centre = 0;
  start_next_pass_with(splitter, &geometry);
  pass->chroma_centre = centre;
  if (turn->transposes)
    splitter->picture = (GstVideoRectangle){0, 0, splitter->picture.h, splitter->picture.w};
}

/* The scaler runs these on a pixel each time that it reads it, which is several times. So they must cost little, and
 * need no chroma up. */
static gboolean scaler_takes_operations(const GstClcscPass *pass)
{
  return pass->after.count == 0 || (pass->after.count == 1 && pass->after.at[0].type == GST_CLCSC_OP_PREMULTIPLY &&
                                    !gst_clcsc_layout_is_subsampled(&pass->in.layout));
}

static void add_scaling(Splitter *splitter, const GstVideoRectangle *target)
{
  GstClcscPass *pass = &splitter->pass;

  if (pass->operation != GST_CLCSC_OP_NONE || !scaler_takes_operations(pass))
    end_pass_in_floats(splitter);
  pass->operation = GST_CLCSC_OP_SCALE;
  pass->before = pass->after;
  pass->after.count = 0;
  splitter->picture = (GstVideoRectangle){0, 0, target->w, target->h};
}

/* It takes the place of reading, so it comes first. Borders are left to a scaler after it. */
static void add_demosaicing(Splitter *splitter, const Mosaic *mosaic, const GstVideoRectangle *target)
{
  GstClcscPass *pass = &splitter->pass;

  pass->operation = GST_CLCSC_OP_DEMOSAIC;
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++)
    pass->mosaic.red[axis] = mosaic->red[axis] ^ (pass->skipped[axis] % 2);
  if (target->w < splitter->out->info.width || target->h < splitter->out->info.height)
    end_pass_in_floats(splitter);
}

static void add_operation(Splitter *splitter, const GstClcscOperation *operation, const GstClcscGeometry *geometry)
{
  GstClcscOperationType type = operation->type;

  if (type == GST_CLCSC_OP_DEMOSAIC) {
    add_demosaicing(splitter, &operation->demosaic, &geometry->target);
  } else if (type == GST_CLCSC_OP_TURN) {
    add_turn(splitter, &geometry->turn);
  } else if (type == GST_CLCSC_OP_SCALE) {
    add_scaling(splitter, &geometry->target);
  } else if (gst_clcsc_operation_info(type)->function) {
    gst_clcsc_operations_append(&splitter->pass.after, *operation);
    splitter->holds_codes &= type != GST_CLCSC_OP_MATRIX;
  } else {
    /* Any other operation on neighbours goes from floats to floats, and so need know nothing of formats or crops. */
    end_pass_in_floats(splitter);
    splitter->pass.operation = type;
    end_pass_in_floats(splitter);
  }
}

/* Leaves out the columns and rows before the crop, as far as groups, chroma samples and fields stay whole. */
static void start_first_pass(GstClcscPass *pass, const GstClcscImage *in, GstVideoRectangle source)
{
  gint fields = in->scan == GST_CLCSC_SCAN_PROGRESSIVE ? 1 : 2, factor = in->layout.chroma_factor[VERTICAL];
  gint left = source.x - source.x % gst_clcsc_layout_group_width(&in->layout);
  gint top = source.y - source.y % (fields * factor);

  pass->in = *in;
  pass->skipped[HORIZONTAL] = left;
  pass->skipped[VERTICAL] = top;
  pass->geometry.source = (GstVideoRectangle){source.x - left, source.y - top, source.w, source.h};
  gst_clcsc_image_resize(&pass->in, source.x + source.w - left, source.y + source.h - top);
  pass->in.rows[1] = MIN(pass->in.rows[1], in->rows[1] - gst_clcsc_scan_rows(in->scan, top, factor));
}

static void complete_last_pass(Splitter *splitter, const GstClcscPass *ending, const GstClcscImage *out,
                               const GstVideoRectangle *target)
{
  const GstClcscOptions *options = splitter->options;
  GstClcscPass *pass = &splitter->pass;

  pass->matrix = ending->matrix;
  pass->alpha = ending->alpha;
  pass->border = ending->border;
  memcpy(pass->dithered, ending->dithered, sizeof pass->dithered);
  complete_pass(splitter, out, target);
  if (!has_operations(pass) && pass->matrix.only_recodes && options->matrix_mode == GST_VIDEO_MATRIX_MODE_FULL)
    gst_clcsc_fixed_point_choose(pass);
}

void gst_clcsc_split_operations(GstClcscPasses *passes, const GstClcscOperations *operations,
                                const GstClcscPass *ending, const GstClcscOptions *options,
                                const GstClcscGeometry *geometry, const GstClcscPasses *earlier)
{
  const GstClcscImage *in = &ending->in, *out = &ending->out;
  Splitter splitter = {passes,
                       earlier,
                       options,
                       out,
                       in->layout.n_components > GST_CLCSC_ALPHA &&
                           (out->layout.n_components > GST_CLCSC_ALPHA || gst_clcsc_operations_read_alpha(operations)),
                       {.geometry.swaps_fields = geometry->swaps_fields,
                        .chroma_centre = ending->chroma_centre,
                        .whole_pixels = ending->whole_pixels},
                       .picture = {0, 0, geometry->source.w, geometry->source.h},
                       .holds_codes = TRUE};

  start_first_pass(&splitter.pass, in, geometry->source);
  for (gint i = 0; i < operations->count; i++)
    add_operation(&splitter, &operations->at[i], geometry);
  complete_last_pass(&splitter, ending, out, &geometry->target);
  gst_clcsc_passes_append(passes, &splitter.pass);
}

static void split_between_layouts(GstClcscPasses *passes, const GstClcscImage *in, const GstClcscImage *out,
                                  const GstClcscOptions *options, const GstClcscGeometry *geometry,
                                  const GstClcscPasses *earlier)
{
  GstClcscOperations operations = gst_clcsc_choose_operations(&in->info, &out->info, options, geometry);
  GstClcscPass ending = gst_clcsc_describe_output(&operations, &in->info, &out->info, options);

  ending.in = *in;
  ending.out = *out;
  gst_clcsc_split_operations(passes, &operations, &ending, options, geometry, earlier);
}

/* Overlays come after the scaler, so the passes before the last are the same with them and without. */
static void add_overlay_pass(GstClcscPasses *passes, const GstClcscImage *in, const GstClcscImage *out,
                             const GstClcscOptions *options, const GstClcscGeometry *geometry,
                             const GstClcscPasses *earlier)
{
  g_autofree GstClcscPasses *all = g_new(GstClcscPasses, 1);

  all->count = 0;
  split_between_layouts(all, in, out, options, geometry, earlier);
  GstClcscPass *last = &all->at[--all->count];
  last->revisits = TRUE;
  gst_clcsc_passes_append(passes, last);
  gst_clcsc_passes_clear(all);
}

void gst_clcsc_split_into_passes(GstClcscPasses *passes, const GstClcscImage *in, const GstClcscImage *out,
                                 const GstClcscOptions *options, const GstClcscGeometry *geometry,
                                 const GstClcscPasses *earlier)
{
  GstClcscImage from = gst_clcsc_image_unpacked(in), to = gst_clcsc_image_unpacked(out);
  GstClcscOptions plain = *options;

  plain.lays_overlays = FALSE;
  if (!gst_clcsc_image_has_layout(in))
    gst_clcsc_passes_append(passes, &(GstClcscPass){GST_CLCSC_OP_UNPACK, *in, from});
  split_between_layouts(passes, &from, &to, &plain, geometry, earlier);
  if (options->lays_overlays)
    add_overlay_pass(passes, &from, &to, options, geometry, earlier);
  if (!gst_clcsc_image_has_layout(out))
    gst_clcsc_passes_append(passes, &(GstClcscPass){GST_CLCSC_OP_PACK, to, *out});
}

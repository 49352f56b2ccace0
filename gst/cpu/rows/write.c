/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each component becomes a row of code values, unless it is the input's as it lies. A shuffle then makes each plane's
 * row from those. The output is never read: that is very slow in some memory. */
#include "write.h"

#include "aligned.h"
#include "samples.h"
#include <string.h>

/* Its numbers count the samples of its own grid. */
typedef struct {
  GstClcscOutput output;
  gint width;                    /* of whole groups */
  gint left, right, top, bottom; /* of the picture */
  gint source;                   /* its row among the shuffle's */
  gint input_plane;              /* that it is moved from, or -1. The rest is only for the others */
  GstClcscCodes row;
  gint share; /* which part of the plane's next row it prefetches */
  guint16 border;
  gfloat *border_floats; /* a row of it, if the output has floats */
  guint16 *factors;      /* NULL unless its samples start at different bits of a byte */
} Component;

struct GstClcscWriter {
  const GstClcscSteps *steps;
  Component components[4];
  GstClcscShuffle *shuffles[GST_VIDEO_MAX_PLANES];
  gint shares[GST_VIDEO_MAX_PLANES]; /* the components of each plane that need arithmetic */
};

/* The input's component, if it needs no arithmetic and has every sample. Otherwise -1. */
static gint find_unchanged_input(const GstClcscPass *pass, const Component *component, const GstClcscSamples *to)
{
  const GstClcscOutput *output = &component->output;
  gint c = output->n_terms == 1 ? gst_clcsc_rows_input_component(output->terms[0]) : -1;

  if (c < 0 || output->coefficients[0] != 1 || output->offset != (gfloat)GST_CLCSC_ROUNDING ||
      component->row.dithered || gst_clcsc_rows_width(output->terms[0]) < component->width)
    return -1;
  GstClcscSamples from = gst_clcsc_samples_of(&pass->in.layout, c);
  return from.depth == to->depth && gst_clcsc_samples_are_whole_bytes(&from) && gst_clcsc_samples_are_whole_bytes(to)
             ? c
             : -1;
}

static GstClcscMove add_component(GstClcscWriter *writer, gint o, const GstClcscOutput *output,
                                  const GstVideoRectangle *picture)
{
  const GstClcscPass *pass = writer->steps->pass;
  const GstClcscLayout *layout = &pass->out.layout;
  gint plane = layout->components[o].plane, group = layout->groups[plane].pixels;
  gint across = layout->components[o].factor_x, down = gst_clcsc_layout_plane_factor(layout, plane);
  gint width = gst_clcsc_divide_up(pass->out.info.width, group) * group / across;
  GstClcscMove move = {o, gst_clcsc_samples_in_array(2), gst_clcsc_samples_of(layout, o)};
  gboolean alike = gst_clcsc_samples_start_alike(&move.to);
  gint shift = alike ? move.to.bits[0] % 8 : 0;
  Component *component = &writer->components[o];

  *component = (Component){
      *output,
      width,
      .left = picture ? gst_clcsc_divide_up(picture->x, across) : 0,
      .right = picture ? gst_clcsc_divide_up(picture->x + picture->w, across) : width,
      .top = picture ? gst_clcsc_divide_up(picture->y, down) : 0,
      .bottom = picture ? gst_clcsc_divide_up(picture->y + picture->h, down) : G_MAXINT,
      .input_plane = -1,
      .row = {NULL, (1 << move.to.depth) - 1, shift, pass->dithered[o]},
      .border = (guint16)((guint)pass->border.at[o] << shift),
  };
  component->border_floats = layout->is_float ? g_new(gfloat, (gsize)width) : NULL;
  for (gint x = 0; layout->is_float && x < width; x++)
    memcpy(&component->border_floats[x], &pass->border.at[o], sizeof(gfloat));
  gint c = find_unchanged_input(pass, component, &move.to);
  if (c >= 0) {
    component->input_plane = pass->in.layout.components[c].plane;
    move.from = gst_clcsc_samples_of(&pass->in.layout, c);
    /* One pick can then serve all the components that come from that plane. */
    for (gint other = 0; other < o; other++)
      if (writer->components[other].input_plane == component->input_plane)
        move.source = writer->components[other].source;
  } else {
    component->share = writer->shares[plane]++;
    component->row.codes = gst_clcsc_aligned_new(((gsize)width + GST_CLCSC_LOOP_OVERRUN) * sizeof(guint16));
    component->factors = alike ? NULL : gst_clcsc_samples_new_factors(&move.to, width, 0, 1);
    for (gint i = 0; i < output->n_terms; i++)
      gst_clcsc_rows_reserve(output->terms[i], 1);
  }
  component->source = move.source;
  return move;
}

GstClcscWriter *gst_clcsc_writer_new(const GstClcscSteps *steps, const GstClcscOutput outputs[4],
                                     const GstVideoRectangle *picture)
{
  const GstClcscLayout *layout = &steps->pass->out.layout;
  GstClcscWriter *writer = g_new0(GstClcscWriter, 1);
  GstClcscMove moves[GST_VIDEO_MAX_PLANES][4];
  gint counts[GST_VIDEO_MAX_PLANES] = {0};

  writer->steps = steps;
  for (gint o = 0; o < layout->n_components; o++) {
    gint plane = layout->components[o].plane;
    moves[plane][counts[plane]++] = add_component(writer, o, &outputs[o], picture);
  }
  for (gint i = 0; i < layout->n_planes && !layout->is_float; i++)
    writer->shuffles[i] = gst_clcsc_shuffle_new(steps->loops, moves[i], counts[i], i == 0 ? layout->padding_bytes : 0,
                                                gst_clcsc_layout_row_bytes(layout, i, steps->pass->out.info.width));
  return writer;
}

void gst_clcsc_writer_free(GstClcscWriter *writer)
{
  for (gint i = 0; i < 4; i++) {
    g_clear_pointer(&writer->shuffles[i], gst_clcsc_shuffle_free);
    gst_clcsc_aligned_free(writer->components[i].row.codes);
    g_free(writer->components[i].factors);
    g_free(writer->components[i].border_floats);
  }
  g_free(writer);
}

static void paint_border(const Component *component, gint first, gint end)
{
  for (gint x = first; x < end; x++)
    component->row.codes[x] = component->border;
}

static gboolean shows_picture(const Component *component, gint y)
{
  return y >= component->top && y < component->bottom && component->left < component->right;
}

static void make_codes(const GstClcscWriter *writer, const Component *component, const GstClcscPlane *plane,
                       gint shares, gint y)
{
  GstClcscCodes row = component->row;

  if (shows_picture(component, y)) {
    row.codes += component->left;
    row.column = component->left;
    row.row = y;
    row.target_bytes = (gint)plane->row_bytes / shares;
    row.target = plane->data + (gssize)(y + 1) * plane->stride + (gssize)component->share * row.target_bytes;
    gst_clcsc_rows_quantise(writer->steps, &row, &component->output, y - component->top,
                            component->right - component->left);
    paint_border(component, 0, component->left);
  }
  paint_border(component, shows_picture(component, y) ? component->right : 0, component->width);
  if (component->factors)
    writer->steps->loops->shift_codes(component->row.codes, component->factors, 0, component->width);
}

static void write_row(const GstClcscWriter *writer, gint index, const GstClcscPlane *plane, gint y)
{
  const GstClcscSteps *steps = writer->steps;
  const GstClcscLayout *layout = &steps->pass->out.layout;
  GstClcscShuffleRows rows = {plane->data + (gssize)y * plane->stride, .to_stride = plane->stride};

  for (gint o = 0; o < layout->n_components; o++) {
    const Component *component = &writer->components[o];
    if (layout->components[o].plane != index)
      continue;
    if (component->input_plane < 0) {
      make_codes(writer, component, plane, writer->shares[index], y);
      rows.from[component->source] = (const guint8 *)component->row.codes;
      rows.to_stride = 0; /* the codes' loops have prefetched that row */
    } else {
      const GstClcscPlane *input = &steps->in[component->input_plane];
      rows.from[component->source] =
          input->data + (gssize)MIN(y, component->output.terms[0].step->height - 1) * input->stride;
      rows.strides[component->source] = input->stride;
    }
  }
  gst_clcsc_shuffle_run(writer->shuffles[index], &rows);
}

/* Into every `step`th float. */
static void put_floats(gfloat *to, gssize step, const gfloat *from, gint count)
{
  if (step == 1)
    memcpy(to, from, (gsize)count * sizeof *to);
  for (gssize x = 0; step > 1 && x < count; x++)
    to[x * step] = from[x];
}

/* Floats are written as they come. */
static void write_floats(const GstClcscWriter *writer, gint index, const GstClcscPlane *plane, gint y)
{
  const GstClcscLayout *layout = &writer->steps->pass->out.layout;
  gssize step = layout->groups[index].bytes / (gint)sizeof(gfloat);

  for (gint o = 0; o < layout->n_components; o++) {
    const Component *component = &writer->components[o];
    gfloat *to = (gfloat *)(plane->data + (gssize)y * plane->stride + layout->components[o].bits[0] / 8);
    gint left = 0, right = 0;
    if (layout->components[o].plane != index)
      continue;
    if (shows_picture(component, y)) {
      left = component->left;
      right = component->right;
      put_floats(to + left * step, step, gst_clcsc_rows_get(component->output.terms[0], y - component->top),
                 right - left);
    }
    put_floats(to, step, component->border_floats, left);
    put_floats(to + right * step, step, component->border_floats, component->width - right);
  }
}

void gst_clcsc_writer_run(GstClcscWriter *writer, const GstClcscPlane *planes, gint first, gint end)
{
  const GstClcscLayout *layout = &writer->steps->pass->out.layout;

  for (gint y = first; y < end; y++) {
    for (gint index = 0; index < layout->n_planes; index++) {
      gint factor = gst_clcsc_layout_plane_factor(layout, index);
      if (((y + 1) % factor == 0 || y + 1 == planes[0].rows) && y / factor < planes[index].rows)
        (layout->is_float ? write_floats : write_row)(writer, index, &planes[index], y / factor);
    }
  }
}

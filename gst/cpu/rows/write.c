/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "write.h"

#include "samples.h"
#include <string.h>

/* Its numbers count the samples of its own grid. */
typedef struct {
  GstClcscOutput output;
  gint left, right, top, bottom; /* of the picture */
  gint border;
  gboolean dithered;
} Component;

struct GstClcscWriter {
  const GstClcscSteps *steps;
  Component components[4];
  GstClcscCodes codes[4];
  guint8
      *blanks[2]; /* a row before any component is in it: for the first plane, which may have padding, and the rest */
  guint8 *spares[2];
};

static void add_component(GstClcscWriter *writer, gint o, const GstClcscOutput *output,
                          const GstVideoRectangle *picture)
{
  const GstClcscPass *pass = writer->steps->pass;
  const GstClcscLayout *layout = &pass->out.layout;
  gint plane = layout->components[o].plane, group = layout->groups[plane].pixels;
  gint across = layout->components[o].factor_x, down = gst_clcsc_layout_plane_factor(layout, plane);
  gint width = gst_clcsc_divide_up(pass->out.info.width, group) * group / across;

  writer->codes[o] = (GstClcscCodes){g_new(gint, (gsize)width), width, gst_clcsc_sample_layout_of(layout, o)};
  writer->components[o] = (Component){
      *output,
      .left = picture ? gst_clcsc_divide_up(picture->x, across) : 0,
      .right = picture ? gst_clcsc_divide_up(picture->x + picture->w, across) : width,
      .top = picture ? gst_clcsc_divide_up(picture->y, down) : 0,
      .bottom = picture ? gst_clcsc_divide_up(picture->y + picture->h, down) : G_MAXINT,
      .border = pass->border.at[o],
      .dithered = pass->dithered[o],
  };
  for (gint i = 0; i < output->n_terms; i++)
    gst_clcsc_rows_reserve(output->terms[i], 1);
}

/* Padding bytes are all ones. */
static void fill_padding(guint8 *row, gsize size, const GstClcscLayout *layout)
{
  gsize step = gst_clcsc_row_form_of(layout, 0) == GST_CLCSC_ROW_WIDENED ? 4 : (gsize)layout->groups[0].bytes;

  for (gsize i = 0; layout->padding_bytes && i < size; i++)
    row[i] = layout->padding_bytes >> i % step & 1 ? 255 : 0;
}

GstClcscWriter *gst_clcsc_writer_new(const GstClcscSteps *steps, const GstClcscOutput outputs[4],
                                     const GstVideoRectangle *picture)
{
  const GstClcscLayout *layout = &steps->pass->out.layout;
  GstClcscWriter *writer = g_new0(GstClcscWriter, 1);
  gsize row_bytes = 0;

  writer->steps = steps;
  for (gint o = 0; o < layout->n_components; o++) {
    const GstClcscCodes *codes = &writer->codes[o];
    add_component(writer, o, &outputs[o], picture);
    row_bytes = MAX(row_bytes, (gsize)(codes->width / codes->layout.count) * (gsize)codes->layout.step);
  }
  for (gint i = 0; i < 2; i++) {
    writer->blanks[i] = g_malloc0(row_bytes);
    writer->spares[i] = g_malloc0(row_bytes);
  }
  fill_padding(writer->blanks[0], row_bytes, layout);
  return writer;
}

void gst_clcsc_writer_free(GstClcscWriter *writer)
{
  for (gint i = 0; i < 2; i++) {
    g_free(writer->blanks[i]);
    g_free(writer->spares[i]);
  }
  for (gint o = 0; o < 4; o++)
    g_free(writer->codes[o].at);
  g_free(writer);
}

static void quantise_picture(const GstClcscWriter *writer, gint o, gint y)
{
  const GstClcscLoops *loops = writer->steps->loops;
  const Component *component = &writer->components[o];
  const GstClcscOutput *output = &component->output;
  gint *codes = writer->codes[o].at + component->left, width = component->right - component->left;
  const gfloat *rows[3];

  for (gint i = 0; i < output->n_terms; i++)
    rows[i] = gst_clcsc_rows_get(output->terms[i], y - component->top);
  if (!output->fixed)
    loops->quantise(codes, &(GstClcscRowSum){output->n_terms, rows, output->coefficients, output->offset},
                    component->dithered ? &(GstClcscDither){component->left, y} : NULL, width);
  else if (!GST_VIDEO_INFO_IS_RGB(&writer->steps->pass->out.info))
    loops->fixed_from_rgb(codes, rows, output->fixed, o, width);
  else if (o == 0) /* They share a plane, and so are made at the same time. */
    loops->fixed_to_rgb((gint *[]){codes, writer->codes[1].at, writer->codes[2].at}, rows, output->fixed, width);
}

static void paint(gint *codes, gint first, gint end, gint code)
{
  for (gint x = first; x < end; x++)
    codes[x] = code;
}

static void make_codes(const GstClcscWriter *writer, gint o, gint y)
{
  const Component *component = &writer->components[o];
  const GstClcscCodes *codes = &writer->codes[o];

  if (y < component->top || y >= component->bottom || component->left == component->right) {
    paint(codes->at, 0, codes->width, component->border);
    return;
  }
  paint(codes->at, 0, component->left, component->border);
  quantise_picture(writer, o, y);
  paint(codes->at, component->right, codes->width, component->border);
}

/* How many components, from the first on, one loop can pack. */
static gint count_alike(const GstClcscCodes *codes, gint most)
{
  gint count = 1;

  while (count < most && gst_clcsc_samples_are_words(&codes->layout) &&
         gst_clcsc_samples_are_words(&codes[count].layout) && codes[count].layout.step == codes->layout.step)
    count++;
  return count;
}

/* The row is put together in the spare ones. The output itself is never read: that is very slow in some memory. */
static void write_row(const GstClcscWriter *writer, gint index, const GstClcscPlane *plane, gint y)
{
  const GstClcscLoops *loops = writer->steps->loops;
  const GstClcscLayout *layout = &writer->steps->pass->out.layout;
  GstClcscRowForm form = gst_clcsc_row_form_of(layout, index);
  guint8 *target = plane->data + (gssize)y * plane->stride, *row = writer->blanks[index > 0];
  GstClcscCodes codes[4];
  gint count = 0;

  gst_clcsc_prefetch_row(plane, y);

  for (gint o = 0; o < layout->n_components; o++) {
    if (layout->components[o].plane == index) {
      make_codes(writer, o, y);
      codes[count++] = writer->codes[o];
    }
  }
  for (gint done = 0, alike; done < count; done += alike) {
    alike = count_alike(&codes[done], count - done);
    gboolean finishes =
        done + alike == count && form == GST_CLCSC_ROW_PLAIN && gst_clcsc_samples_are_words(&codes[done].layout);
    guint8 *to = finishes ? target : writer->spares[row == writer->spares[0]];
    loops->pack(to, row, &codes[done], alike);
    row = to;
  }
  if (form == GST_CLCSC_ROW_SWAPPED)
    loops->swap_bytes(target, row, layout->word_bytes, (gint)(plane->row_bytes / (gsize)layout->word_bytes));
  else if (form == GST_CLCSC_ROW_WIDENED)
    loops->narrow_pixels(target, row, (gint)(plane->row_bytes / 3));
  else if (row != target)
    memcpy(target, row, plane->row_bytes);
}

/* Floats are written as they come. Beyond the picture there is at most a spare row of a field. */
static void write_floats(const GstClcscWriter *writer, gint index, const GstClcscPlane *plane, gint y)
{
  const Component *component = &writer->components[index];
  guint8 *target = plane->data + (gssize)y * plane->stride;

  if (y < component->bottom)
    memcpy(target, gst_clcsc_rows_get(component->output.terms[0], y), plane->row_bytes);
  else
    memset(target, 0, plane->row_bytes);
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

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "dispatch.h"

#include "object-table.h"
#include "scaler-tables.h"
#include <string.h>

/* Work-group sizes never vary, because PoCL compiles a kernel again for each. */
enum { GROUP_WIDTH = GST_CLCSC_TILE_WORKERS, GROUP_HEIGHT = GST_CLCSC_TILES_IN_GROUP, SQUARE_GROUP_SIDE = 8 };
enum { WORKERS_PER_CORE = 4, MAX_LINE_BYTES = 64 << 20 };

/* Positions among a kernel's parameters. Those from TABLES on are the scaler's, and the others have their own there. */
enum { ARGUMENTS, IN_PLANES, OUT_PLANES = IN_PLANES + 4, OFFSETS = OUT_PLANES + 4, LUT, TABLES, LINES, FIRST_ROW };
enum { CONVERT_FIRST_ROW = TABLES };
enum { OTHER_FIELDS = TABLES, HOW_TO_DEINTERLACE = OTHER_FIELDS + FIELDS_READ - 1 };

gboolean gst_clcsc_kernel_take_program(GstClcscKernel *kernel, GstClcscContext *context, cl_program program,
                                       GError **error)
{
  const GstClcscPass *pass = kernel->arguments.pass;
  gboolean may_turn = pass->operation == GST_CLCSC_OP_TURN || gst_clcsc_pass_scales_objects(pass);
  gboolean has_own_kernel = may_turn || gst_clcsc_pass_scales(pass) || pass->operation == GST_CLCSC_OP_DEINTERLACE;
  const char *name = has_own_kernel ? gst_clcsc_operation_info(pass->operation)->name : "convert";
  gsize limit = 1;
  cl_int result;

  if (program == kernel->program)
    return TRUE;
  GST_CLCSC_RELEASE(clReleaseKernel, kernel->handle);
  kernel->program = NULL;
  kernel->handle = clCreateKernel(program, name, &result);
  if (!gst_clcsc_check(result, "clCreateKernel", error) ||
      (!kernel->arguments.tiling.by_rows &&
       !GST_CLCSC_CALL(error, clGetKernelWorkGroupInfo, kernel->handle, context->device->id, CL_KERNEL_WORK_GROUP_SIZE,
                       sizeof limit, &limit, NULL)))
    return FALSE;
  kernel->group[0] = CLAMP(limit, 1, may_turn ? SQUARE_GROUP_SIDE : GROUP_WIDTH);
  kernel->group[1] = CLAMP(limit / kernel->group[0], 1, may_turn ? SQUARE_GROUP_SIDE : GROUP_HEIGHT);
  kernel->program = program;
  return TRUE;
}

void gst_clcsc_kernel_clear(GstClcscKernel *kernel)
{
  GST_CLCSC_RELEASE(clReleaseKernel, kernel->handle);
  gst_clcsc_kernel_arguments_clear(&kernel->arguments);
  *kernel = (GstClcscKernel){0};
}

static gboolean launch_layers(const GstClcscKernel *kernel, GstClcscSlot *slot, gint width, gint height, gint layers,
                              GError **error)
{
  const gsize group[] = {kernel->group[0], kernel->group[1], 1};
  gsize global[] = {((gsize)width + group[0] - 1) / group[0] * group[0],
                    ((gsize)height + group[1] - 1) / group[1] * group[1], (gsize)layers};

  return GST_CLCSC_ENQUEUE(&slot->queue, error, clEnqueueNDRangeKernel, kernel->handle, layers > 1 ? 3 : 2, NULL,
                           global, group);
}

static gboolean launch(const GstClcscKernel *kernel, GstClcscSlot *slot, gint width, gint height, GError **error)
{
  return launch_layers(kernel, slot, width, height, 1, error);
}

static gboolean set_buffer(const GstClcscKernel *kernel, gint position, cl_mem buffer, GError **error)
{
  return GST_CLCSC_CALL(error, clSetKernelArg, kernel->handle, (cl_uint)position, sizeof(cl_mem), &buffer);
}

static gboolean set_global_lines(const GstClcscKernel *kernel, GstClcscSlot *slot, gsize bytes, GError **error)
{
  return gst_clcsc_device_buffer_reserve(&slot->lines, slot->queue.context, bytes, error) &&
         set_buffer(kernel, LINES, slot->lines.handle, error);
}

static gboolean scale_by_rows(const GstClcscKernel *kernel, const Arguments *a, GstClcscSlot *slot, GError **error)
{
  gsize bytes = (gsize)gst_clcsc_scaler_line_floats(&kernel->arguments.tiling, a) * sizeof(gfloat);
  gsize workers =
      MAX(1, MIN((gsize)slot->queue.context->device->compute_units * WORKERS_PER_CORE, MAX_LINE_BYTES / bytes));

  return set_global_lines(kernel, slot, workers * bytes, error) && launch(kernel, slot, (gint)workers, 1, error);
}

static gboolean scale_by_tiles(const GstClcscKernel *kernel, const Arguments *a, GstClcscRowRange range,
                               GstClcscSlot *slot, GError **error)
{
  const GstClcscTiling *tiling = &kernel->arguments.tiling;
  gint tiles = gst_clcsc_divide_up(a->out_width, a->tile_blocks * tiling->block_width);
  gint rows = gst_clcsc_divide_up(range.end, tiling->block_height), height = (gint)kernel->group[1];
  gsize group_bytes = (gsize)height * (gsize)gst_clcsc_scaler_line_floats(tiling, a) * sizeof(gfloat);

  /* A band is as many rows of work-groups as there is room for in global memory. */
  gint band = gst_clcsc_divide_up(rows, height);
  if (tiling->long_filters)
    band = CLAMP((gint)(MAX_LINE_BYTES / group_bytes) / tiles, 1, band);
  if (tiling->long_filters ? !set_global_lines(kernel, slot, (gsize)band * (gsize)tiles * group_bytes, error)
                           : !GST_CLCSC_CALL(error, clSetKernelArg, kernel->handle, LINES, group_bytes, NULL))
    return FALSE;
  for (cl_int first = range.first / tiling->block_height; first < rows; first += band * height)
    if (!GST_CLCSC_CALL(error, clSetKernelArg, kernel->handle, FIRST_ROW, sizeof first, &first) ||
        !launch(kernel, slot, tiles * (gint)kernel->group[0], MIN(band * height, rows - first), error))
      return FALSE;
  return TRUE;
}

/* The work-items go by the stored frame, in which the plane with the most tiles decides. */
static gboolean turn(const GstClcscKernel *kernel, const Arguments *a, GstClcscSlot *slot, GError **error)
{
  const GstClcscLayout *layout = &kernel->arguments.pass->out.layout;
  gint tiles[2] = {1, 1};

  for (gint i = 0; i < layout->n_planes; i++) {
    gint side = TURN_TILE_BYTES / layout->groups[i].bytes;
    tiles[HORIZONTAL] = MAX(tiles[HORIZONTAL], gst_clcsc_divide_up(a->out[i].row_bytes, TURN_TILE_BYTES));
    tiles[VERTICAL] = MAX(tiles[VERTICAL], gst_clcsc_divide_up(a->out[i].rows, side));
  }
  gint columns = tiles[gst_clcsc_turn_axis(&a->turn, HORIZONTAL)],
       rows = tiles[gst_clcsc_turn_axis(&a->turn, VERTICAL)];
  return kernel->arguments.tiling.by_rows ? launch(kernel, slot, 1, gst_clcsc_divide_up(rows, TURN_STRIP), error)
                                          : launch(kernel, slot, columns, rows, error);
}

/* The own field's buffer stands in for a frame that is not on the device. */
static gboolean set_other_fields(const GstClcscKernel *kernel, cl_mem own, GstClcscSlot *slot, GError **error)
{
  const GstClcscFields *fields = &slot->job->fields;
  cl_int4 how = {{fields->parity, kernel->arguments.pass->reads_single_fields, (cl_int)fields->known}};
  gint position = OTHER_FIELDS;

  for (gint i = 0; i < FIELDS_READ; i++) {
    const GstClcscStoredFrame *frame = fields->frames[i];
    cl_mem buffer =
        frame && frame->on_device.data ? gst_clcsc_device_copy_read(&slot->copies, &frame->on_device, error) : own;
    if (!buffer || (i != OWN_FIELD && !set_buffer(kernel, position++, buffer, error)))
      return FALSE;
  }
  return GST_CLCSC_CALL(error, clSetKernelArg, kernel->handle, HOW_TO_DEINTERLACE, sizeof how, &how);
}

static gboolean convert_by_blocks(const GstClcscKernel *kernel, const Arguments *a, GstClcscRowRange range,
                                  GstClcscSlot *slot, GError **error)
{
  const GstClcscTiling *tiling = &kernel->arguments.tiling;
  cl_int first = range.first / tiling->block_height;
  gint end = gst_clcsc_divide_up(range.end, tiling->block_height);

  return GST_CLCSC_CALL(error, clSetKernelArg, kernel->handle, CONVERT_FIRST_ROW, sizeof first, &first) &&
         launch(kernel, slot, gst_clcsc_divide_up(a->out_width, tiling->block_width), end - first, error);
}

/* For a GPU's kernels, which can start at any row of blocks. */
static gboolean launch_rows(const GstClcscKernel *kernel, const Arguments *a, GstClcscRowRange range,
                            GstClcscSlot *slot, GError **error)
{
  range.end = MIN(range.end, a->out_height);
  return range.first >= range.end ||
         (gst_clcsc_pass_scales(kernel->arguments.pass) ? scale_by_tiles : convert_by_blocks)(kernel, a, range, slot,
                                                                                              error);
}

static gboolean lay_overlays(const GstClcscKernel *kernel, const Arguments *a, GstClcscSlot *slot, GError **error)
{
  const GstClcscPass *pass = kernel->arguments.pass;
  GstClcscJob *job = slot->job;
  GstClcscRowRuns runs = gst_clcsc_rows_of_overlays(job->overlays, pass);

  if (!gst_clcsc_overlay_buffer_fill(&slot->overlays, job->overlays, &slot->copies, &job->uploaded, error) ||
      !set_buffer(kernel, (gst_clcsc_pass_scales(pass) ? FIRST_ROW : CONVERT_FIRST_ROW) + 1,
                  slot->overlays.buffer.handle, error))
    return FALSE;
  for (gint i = 0; i < runs.count; i++)
    if (!launch_rows(kernel, a, runs.at[i], slot, error))
      return FALSE;
  return TRUE;
}

static gboolean launch_field(const GstClcscKernel *kernel, const Arguments *a, GstClcscSlot *slot, GError **error)
{
  const GstClcscTiling *tiling = &kernel->arguments.tiling;

  if (kernel->arguments.pass->operation == GST_CLCSC_OP_TURN)
    return turn(kernel, a, slot, error);
  if (kernel->arguments.pass->operation == GST_CLCSC_OP_DEINTERLACE)
    return launch(kernel, slot, tiling->by_rows ? 1 : gst_clcsc_divide_up(a->out_width, DEINTERLACED_BY_GPU),
                  gst_clcsc_divide_up(a->out_height, 2), error);
  if (gst_clcsc_pass_lays_overlays(kernel->arguments.pass))
    return lay_overlays(kernel, a, slot, error);
  if (!tiling->by_rows)
    return launch_rows(kernel, a, slot->band.end ? slot->band : (GstClcscRowRange){0, a->out_height}, slot, error);
  return gst_clcsc_pass_scales(kernel->arguments.pass)
             ? scale_by_rows(kernel, a, slot, error)
             : launch(kernel, slot, gst_clcsc_divide_up(a->out_height, tiling->block_height), 1, error);
}

/* Gives the kernel a field's rows of each plane. `first` is the position of their buffers among its parameters. */
static gboolean set_planes(const GstClcscKernel *kernel, gint first, const GstClcscDevicePlanes *planes,
                           GstClcscField field, Arguments *arguments, cl_long8 *offsets, GError **error)
{
  gboolean read = first == IN_PLANES;

  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++) {
    const PlaneArguments *whole = &planes->at[i];
    GstClcscFieldRows rows = gst_clcsc_scan_field_rows(kernel->arguments.pass->out.scan, field, whole->rows, read);
    (read ? arguments->in : arguments->out)[i] =
        (PlaneArguments){0, whole->stride * rows.step, rows.count, whole->row_bytes};
    offsets->s[first - IN_PLANES + i] = whole->offset + rows.first * whole->stride;
    if (!set_buffer(kernel, first + i, planes->buffers[i], error))
      return FALSE;
  }
  return TRUE;
}

/* Unless the slot's last job had the same. */
static gboolean upload_arguments(GstClcscSlot *slot, GstClcscPassMemory *memory, gint index, const Arguments *arguments,
                                 GError **error)
{
  GstClcscDeviceBuffer *buffer = &memory->arguments[index];
  Arguments *uploaded = &memory->uploaded_arguments[index];

  if (!gst_clcsc_device_buffer_reserve(buffer, slot->queue.context, sizeof *arguments, error))
    return FALSE;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): at worst it uploads again.
  if (memcmp(uploaded, arguments, sizeof *arguments) == 0)
    return TRUE;
  memcpy(uploaded, arguments, sizeof *arguments);
  return GST_CLCSC_ENQUEUE(&slot->queue, error, clEnqueueWriteBuffer, buffer->handle, CL_FALSE, 0, sizeof *arguments,
                           uploaded);
}

/* Uploads `words` unless the slot's last job had the same. The slot's reference keeps them until that is over. */
static gboolean set_table(const GstClcscKernel *kernel, gint position, GstClcscSlot *slot, GstClcscDeviceTable *table,
                          GArray *words, GError **error)
{
  gsize size = words->len * sizeof(gint32);

  if (table->uploaded != words) {
    g_clear_pointer(&table->uploaded, g_array_unref);
    table->uploaded = g_array_ref(words);
    if (!gst_clcsc_device_buffer_reserve(&table->buffer, slot->queue.context, size, error) ||
        !GST_CLCSC_ENQUEUE(&slot->queue, error, clEnqueueWriteBuffer, table->buffer.handle, CL_FALSE, 0, size,
                           words->data))
      return FALSE;
  }
  return set_buffer(kernel, position, table->buffer.handle, error);
}

static void clear_table(GstClcscDeviceTable *table)
{
  GST_CLCSC_RELEASE(clReleaseMemObject, table->buffer.handle);
  g_clear_pointer(&table->uploaded, g_array_unref);
}

static gboolean set_lut(const GstClcscKernel *kernel, GstClcscSlot *slot, cl_mem stand_in, GError **error)
{
  GArray *lut = gst_clcsc_pass_lut(kernel->arguments.pass);

  return lut ? set_table(kernel, LUT, slot, &slot->lut, lut, error) : set_buffer(kernel, LUT, stand_in, error);
}

static gboolean dispatch_pass(const GstClcscKernel *kernel, const GstClcscDevicePlanes *in,
                              const GstClcscDevicePlanes *out, GstClcscSlot *slot, GstClcscPassMemory *memory,
                              GError **error)
{
  const GstClcscKernelArguments *all = &kernel->arguments;
  gint n_objects = 0;
  g_autoptr(GArray) with_objects =
      gst_clcsc_pass_scales_objects(all->pass)
          ? gst_clcsc_object_table_fill(all->tables, all->pass, slot->job->objects, &n_objects)
          : NULL;

  if (with_objects && n_objects == 0)
    return TRUE;
  if (all->tables &&
      !set_table(kernel, TABLES, slot, &memory->tables, with_objects ? with_objects : all->tables, error))
    return FALSE;
  if (all->pass->operation == GST_CLCSC_OP_DEINTERLACE && !set_other_fields(kernel, in->buffers[0], slot, error))
    return FALSE;
  for (gint index = 0; index < all->n_fields; index++) {
    GstClcscField field = gst_clcsc_scan_field(all->pass->out.scan, index);
    GstClcscField source = gst_clcsc_geometry_source_field(&all->pass->geometry, field);
    Arguments arguments = all->fields[index];
    cl_long8 offsets;
    if (!set_planes(kernel, IN_PLANES, in, source, &arguments, &offsets, error) ||
        !set_planes(kernel, OUT_PLANES, out, field, &arguments, &offsets, error) ||
        !GST_CLCSC_CALL(error, clSetKernelArg, kernel->handle, OFFSETS, sizeof offsets, &offsets) ||
        !upload_arguments(slot, memory, index, &arguments, error) ||
        !set_buffer(kernel, ARGUMENTS, memory->arguments[index].handle, error) ||
        !set_lut(kernel, slot, memory->arguments[index].handle, error) ||
        !(with_objects ? launch_layers(kernel, slot, arguments.out_width, arguments.out_height, n_objects, error)
                       : launch_field(kernel, &arguments, slot, error)))
      return FALSE;
  }
  return TRUE;
}

/* The planes of an image between two passes, without what the pass that reads them has `skipped`. */
static GstClcscDevicePlanes planes_in(cl_mem buffer, const GstClcscImage *image, const gint skipped[2])
{
  GstClcscFrame frame = {.scan = image->scan, .n_planes = image->layout.n_planes};
  gsize offsets[GST_VIDEO_MAX_PLANES];
  GstClcscDevicePlanes planes;

  gst_clcsc_image_lay_out(image, frame.planes, offsets);
  gst_clcsc_frame_crop(&frame, &image->layout, skipped[HORIZONTAL], skipped[VERTICAL]);
  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++) {
    gint index = i < frame.n_planes ? i : 0;
    const GstClcscPlane *plane = &frame.planes[index];
    planes.buffers[i] = buffer;
    planes.at[i] = (PlaneArguments){(ByteOffset)(offsets[index] + plane->offset), plane->stride, plane->rows,
                                    (gint)plane->row_bytes};
  }
  return planes;
}

static const gint nothing_skipped[2];

/* Runs the first kernel on the frame that is arriving, if one is, and gives the planes of the job's own field. */
static gboolean store_frame(const GstClcscKernel *kernel, GstClcscSlot *slot, GstClcscDevicePlanes *own, GError **error)
{
  const GstClcscImage *image = &kernel->arguments.pass->out;
  const GstClcscJob *job = slot->job;

  if (job->arriving) {
    GstClcscDeviceCopy *copy =
        gst_clcsc_device_copy_begin(&slot->copies, slot->spare_copies, gst_clcsc_image_bytes(image), error);
    if (!copy)
      return FALSE;
    GstClcscDevicePlanes out = planes_in(copy->buffer.handle, image, nothing_skipped);
    if (!dispatch_pass(kernel, &slot->in.planes, &out, slot, slot->passes, error) ||
        !gst_clcsc_device_copy_publish(&slot->copies, copy, &job->arriving->on_device, error))
      return FALSE;
  }
  cl_mem buffer = gst_clcsc_device_copy_read(&slot->copies, &job->fields.frames[OWN_FIELD]->on_device, error);
  *own = planes_in(buffer, image, nothing_skipped);
  return buffer != NULL;
}

gboolean gst_clcsc_dispatch(const GstClcscKernel *kernels, gint count, GstClcscSlot *slot, GError **error)
{
  GstClcscDevicePlanes in = slot->in.planes;
  gboolean stores = gst_clcsc_job_deinterlaces(slot->job);

  if (stores && !store_frame(kernels, slot, &in, error))
    return FALSE;
  for (gint i = stores ? 1 : 0; i < count; i++) {
    const GstClcscImage *image = &kernels[i].arguments.pass->out;
    gboolean feeds_next = i + 1 < count && !kernels[i + 1].arguments.pass->revisits;
    GstClcscDeviceBuffer *between = feeds_next ? &slot->passes[i].output : NULL;

    if (between && !gst_clcsc_device_buffer_reserve(between, slot->queue.context, gst_clcsc_image_bytes(image), error))
      return FALSE;
    GstClcscDevicePlanes out = between ? planes_in(between->handle, image, nothing_skipped) : slot->out.planes;
    if (!dispatch_pass(&kernels[i], &in, &out, slot, &slot->passes[i], error))
      return FALSE;
    if (between)
      in = planes_in(between->handle, image, kernels[i + 1].arguments.pass->skipped);
  }
  return TRUE;
}

void gst_clcsc_dispatch_clear(GstClcscSlot *slot)
{
  for (GstClcscPassMemory *memory = slot->passes; memory < slot->passes + GST_CLCSC_MAX_PASSES; memory++) {
    GST_CLCSC_RELEASE(clReleaseMemObject, memory->arguments[0].handle);
    GST_CLCSC_RELEASE(clReleaseMemObject, memory->arguments[1].handle);
    GST_CLCSC_RELEASE(clReleaseMemObject, memory->output.handle);
    clear_table(&memory->tables);
  }
  clear_table(&slot->lut);
  gst_clcsc_overlay_buffer_clear(&slot->overlays);
  GST_CLCSC_RELEASE(clReleaseMemObject, slot->lines.handle);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "dispatch.h"

#include "object-table.h"
#include "scaler-tables.h"
#include <string.h>

/* Work-group sizes never vary, because PoCL compiles a kernel again for each. */
enum { GROUP_WIDTH = GST_CLCSC_TILE_WORKERS, GROUP_HEIGHT = GST_CLCSC_TILES_IN_GROUP, SQUARE_GROUP_SIDE = 8 };
enum { WORKERS_PER_CORE = 4, MAX_LINE_BYTES = 64 << 20 };

/* Positions among a kernel's parameters. Those from TABLES on are the scaler's. A GPU's `convert` has its first row
 * there instead. */
enum { ARGUMENTS, IN_PLANES, OUT_PLANES = IN_PLANES + 4, OFFSETS = OUT_PLANES + 4, TABLES, LINES, FIRST_ROW };
enum { CONVERT_FIRST_ROW = TABLES };

gboolean gst_clcsc_kernel_take_program(GstClcscKernel *kernel, GstClcscContext *context, cl_program program,
                                       GError **error)
{
  const GstClcscPass *pass = kernel->arguments.pass;
  gboolean may_turn = pass->operation == GST_CLCSC_OP_TURN || gst_clcsc_pass_scales_objects(pass);
  const char *name =
      may_turn || gst_clcsc_pass_scales(pass) ? gst_clcsc_operation_info(pass->operation)->name : "convert";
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

static gboolean scale_by_tiles(const GstClcscKernel *kernel, const Arguments *a, GstClcscSlot *slot, GError **error)
{
  const GstClcscTiling *tiling = &kernel->arguments.tiling;
  gint tiles = gst_clcsc_divide_up(a->out_width, a->tile_blocks * tiling->block_width);
  gint rows = gst_clcsc_divide_up(a->out_height, tiling->block_height), height = (gint)kernel->group[1];
  gsize group_bytes = (gsize)height * (gsize)gst_clcsc_scaler_line_floats(tiling, a) * sizeof(gfloat);

  /* A band is as many rows of work-groups as there is room for in global memory. */
  gint band = gst_clcsc_divide_up(rows, height);
  if (tiling->long_filters)
    band = CLAMP((gint)(MAX_LINE_BYTES / group_bytes) / tiles, 1, band);
  if (tiling->long_filters ? !set_global_lines(kernel, slot, (gsize)band * (gsize)tiles * group_bytes, error)
                           : !GST_CLCSC_CALL(error, clSetKernelArg, kernel->handle, LINES, group_bytes, NULL))
    return FALSE;
  for (cl_int first = 0; first < rows; first += band * height)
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

static gboolean convert_by_blocks(const GstClcscKernel *kernel, const Arguments *a, GstClcscSlot *slot, GError **error)
{
  const GstClcscTiling *tiling = &kernel->arguments.tiling;
  cl_int first = slot->band.first / tiling->block_height;
  gint end = gst_clcsc_divide_up(slot->band.end ? slot->band.end : a->out_height, tiling->block_height);

  return GST_CLCSC_CALL(error, clSetKernelArg, kernel->handle, CONVERT_FIRST_ROW, sizeof first, &first) &&
         launch(kernel, slot, gst_clcsc_divide_up(a->out_width, tiling->block_width), end - first, error);
}

static gboolean launch_field(const GstClcscKernel *kernel, const Arguments *a, GstClcscSlot *slot, GError **error)
{
  const GstClcscTiling *tiling = &kernel->arguments.tiling;

  if (kernel->arguments.pass->operation == GST_CLCSC_OP_TURN)
    return turn(kernel, a, slot, error);
  if (gst_clcsc_pass_scales(kernel->arguments.pass))
    return (tiling->by_rows ? scale_by_rows : scale_by_tiles)(kernel, a, slot, error);
  return tiling->by_rows ? launch(kernel, slot, gst_clcsc_divide_up(a->out_height, tiling->block_height), 1, error)
                         : convert_by_blocks(kernel, a, slot, error);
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

/* The slot's reference keeps the tables alive until the upload is over. */
static gboolean upload_tables(GstClcscSlot *slot, GstClcscPassMemory *memory, GArray *tables, GError **error)
{
  gsize size = tables->len * sizeof(gint32);

  if (memory->uploaded_tables == tables)
    return TRUE;
  g_clear_pointer(&memory->uploaded_tables, g_array_unref);
  memory->uploaded_tables = g_array_ref(tables);
  return gst_clcsc_device_buffer_reserve(&memory->tables, slot->queue.context, size, error) &&
         GST_CLCSC_ENQUEUE(&slot->queue, error, clEnqueueWriteBuffer, memory->tables.handle, CL_FALSE, 0, size,
                           tables->data);
}

static gboolean dispatch_pass(const GstClcscKernel *kernel, const GstClcscDevicePlanes *in,
                              const GstClcscDevicePlanes *out, GstClcscSlot *slot, GstClcscPassMemory *memory,
                              GError **error)
{
  const GstClcscKernelArguments *all = &kernel->arguments;
  gint n_objects = 0;
  g_autoptr(GArray) with_objects =
      slot->objects ? gst_clcsc_object_table_fill(all->tables, all->pass, slot->objects, &n_objects) : NULL;

  if (with_objects && n_objects == 0)
    return TRUE;
  if (all->tables && !(upload_tables(slot, memory, with_objects ? with_objects : all->tables, error) &&
                       set_buffer(kernel, TABLES, memory->tables.handle, error)))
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
        !(with_objects ? launch_layers(kernel, slot, arguments.out_width, arguments.out_height, n_objects, error)
                       : launch_field(kernel, &arguments, slot, error)))
      return FALSE;
  }
  return TRUE;
}

static gboolean place_image(GstClcscDevicePlanes *planes, const GstClcscImage *image, GstClcscDeviceBuffer *buffer,
                            GstClcscContext *context, GError **error)
{
  GstClcscPlane laid_out[GST_VIDEO_MAX_PLANES];
  gsize offsets[GST_VIDEO_MAX_PLANES];

  if (!gst_clcsc_device_buffer_reserve(buffer, context, gst_clcsc_image_lay_out(image, laid_out, offsets), error))
    return FALSE;
  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++) {
    gint plane = i < image->layout.n_planes ? i : 0;
    planes->buffers[i] = buffer->handle;
    planes->at[i] = (PlaneArguments){(ByteOffset)offsets[plane], laid_out[plane].stride, laid_out[plane].rows,
                                     (gint)laid_out[plane].row_bytes};
  }
  return TRUE;
}

gboolean gst_clcsc_dispatch(const GstClcscKernel *kernels, gint count, GstClcscSlot *slot, GError **error)
{
  GstClcscDevicePlanes in = slot->in.planes;

  for (gint i = 0; i < count; i++) {
    GstClcscPassMemory *memory = &slot->passes[i];
    GstClcscDevicePlanes out = slot->out.planes;
    gboolean feeds_next = i + 1 < count && !slot->objects;
    if ((feeds_next &&
         !place_image(&out, &kernels[i].arguments.pass->out, &memory->output, slot->queue.context, error)) ||
        !dispatch_pass(&kernels[i], &in, &out, slot, memory, error))
      return FALSE;
    in = feeds_next ? out : in;
  }
  return TRUE;
}

void gst_clcsc_dispatch_clear(GstClcscSlot *slot)
{
  for (GstClcscPassMemory *memory = slot->passes; memory < slot->passes + GST_CLCSC_MAX_PASSES; memory++) {
    GST_CLCSC_RELEASE(clReleaseMemObject, memory->arguments[0].handle);
    GST_CLCSC_RELEASE(clReleaseMemObject, memory->arguments[1].handle);
    GST_CLCSC_RELEASE(clReleaseMemObject, memory->tables.handle);
    GST_CLCSC_RELEASE(clReleaseMemObject, memory->output.handle);
    g_clear_pointer(&memory->uploaded_tables, g_array_unref);
  }
  GST_CLCSC_RELEASE(clReleaseMemObject, slot->lines.handle);
}

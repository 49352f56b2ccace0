/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "dispatch.h"

#include <string.h>

/* Work-group sizes never vary, because PoCL compiles a kernel again for each. */
enum { GROUP_WIDTH = 64, WORKERS_PER_CORE = 4, MAX_SCRATCH_BYTES = 64 << 20 };

enum { CONVERT, SCALE, SCALE_HORIZONTAL, SCALE_FINISH };

/* Positions among a kernel's parameters. */
enum { ARGUMENTS, IN_PLANES, OUT_PLANES = IN_PLANES + 4, OFFSETS = OUT_PLANES + 4, TABLES, SCRATCH, FIRST };

gboolean gst_clcsc_kernels_init(GstClcscKernels *kernels, GstClcscContext *context, cl_program program,
                                const GstClcscPlan *plan, GError **error)
{
  static const char *const for_blocks[] = {"convert", "scale_vertical", "scale_horizontal", "scale_finish", NULL};
  static const char *const for_rows[] = {"convert", "scale", NULL};
  gboolean by_rows = context->quirks.work_item == GST_CLCSC_WORK_ITEM_ROW;
  const char *const *names = by_rows ? for_rows : for_blocks;

  for (gint i = 0; names[i] && (i == CONVERT || gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE)); i++) {
    gsize limit = 1;
    cl_int result;
    kernels->handles[i] = clCreateKernel(program, names[i], &result);
    if (!gst_clcsc_check(result, "clCreateKernel", error) ||
        (!by_rows && !GST_CLCSC_CALL(error, clGetKernelWorkGroupInfo, kernels->handles[i], context->device->id,
                                     CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL)))
      return FALSE;
    kernels->group_widths[i] = CLAMP(limit, 1, GROUP_WIDTH);
  }
  return TRUE;
}

void gst_clcsc_kernels_clear(GstClcscKernels *kernels)
{
  for (gint i = 0; i < GST_CLCSC_MAX_KERNELS; i++)
    GST_CLCSC_RELEASE(clReleaseKernel, kernels->handles[i]);
}

/* One field, or a progressive frame, on its way into a command queue. */
typedef struct {
  const GstClcscKernels *kernels;
  GstClcscSlot *slot;
  const Arguments *arguments;
  cl_mem buffer;    /* which holds them */
  cl_long8 offsets; /* of the input's planes, then the output's */
  gint blocks, block_rows;
} Field;

static gboolean launch(const Field *field, gint index, gint width, gint height, gint depth, GError **error)
{
  GstClcscSlot *slot = field->slot;
  cl_kernel kernel = field->kernels->handles[index];
  gsize group = field->kernels->group_widths[index], local[] = {group, 1, 1};
  gsize global[] = {((gsize)width + group - 1) / group * group, (gsize)height, (gsize)depth};
  cl_mem buffers[FIRST] = {field->buffer, [TABLES] = slot->tables.handle, [SCRATCH] = slot->scratch.handle};

  memcpy(&buffers[IN_PLANES], slot->in.buffers, sizeof slot->in.buffers);
  memcpy(&buffers[OUT_PLANES], slot->out.buffers, sizeof slot->out.buffers);
  for (cl_uint i = ARGUMENTS; i < (index == CONVERT ? TABLES : FIRST); i++)
    if (i != OFFSETS && !GST_CLCSC_CALL(error, clSetKernelArg, kernel, i, sizeof(cl_mem), &buffers[i]))
      return FALSE;
  return GST_CLCSC_CALL(error, clSetKernelArg, kernel, OFFSETS, sizeof field->offsets, &field->offsets) &&
         GST_CLCSC_ENQUEUE(&slot->queue, error, clEnqueueNDRangeKernel, kernel, 3, NULL, global, local);
}

/* `band_rows` rows of blocks fit in the scratch buffer at a time. */
static gboolean scale_in_bands(const Field *field, gint band_rows, gint line_rows, GError **error)
{
  for (cl_int first = 0; first < field->block_rows; first += band_rows) {
    gint count = MIN(band_rows, field->block_rows - first);
    for (gint i = SCALE; i <= SCALE_FINISH; i++)
      if (!GST_CLCSC_CALL(error, clSetKernelArg, field->kernels->handles[i], FIRST, sizeof first, &first))
        return FALSE;
    if (!launch(field, SCALE, field->arguments->in_blocks, count, line_rows, error) ||
        !launch(field, SCALE_HORIZONTAL, field->arguments->out_line, count, line_rows, error) ||
        !launch(field, SCALE_FINISH, field->blocks, count, 1, error))
      return FALSE;
  }
  return TRUE;
}

/* The slot's reference keeps the tables alive until the upload is over. */
static gboolean upload_tables(GstClcscSlot *slot, GArray *tables, GError **error)
{
  gsize size = tables->len * sizeof(gint32);

  if (slot->uploaded_tables == tables)
    return TRUE;
  g_clear_pointer(&slot->uploaded_tables, g_array_unref);
  slot->uploaded_tables = g_array_ref(tables);
  return gst_clcsc_device_buffer_reserve(&slot->tables, slot->queue.context, size, error) &&
         GST_CLCSC_ENQUEUE(&slot->queue, error, clEnqueueWriteBuffer, slot->tables.handle, CL_FALSE, 0, size,
                           tables->data);
}

static gboolean scale(const Field *field, const GstClcscKernelArguments *all, GError **error)
{
  GstClcscContext *context = field->slot->queue.context;
  gint wanted = all->tiling.by_rows ? (gint)context->device->compute_units * WORKERS_PER_CORE : field->block_rows;
  gint band_rows = MAX(1, MIN(wanted, (gint)(MAX_SCRATCH_BYTES / all->line_bytes)));

  if (!upload_tables(field->slot, all->tables, error) ||
      !gst_clcsc_device_buffer_reserve(&field->slot->scratch, context, (gsize)band_rows * all->line_bytes, error))
    return FALSE;
  return all->tiling.by_rows ? launch(field, SCALE, band_rows, 1, 1, error)
                             : scale_in_bands(field, band_rows, all->line_rows, error);
}

/* Completes a field's arguments with the slot's planes. They are uploaded only if they differ from its last job's. */
static gboolean prepare_field(Field *field, const GstClcscKernelArguments *all, gint index, GError **error)
{
  GstClcscSlot *slot = field->slot;
  GstClcscDeviceBuffer *buffer = &slot->arguments[index];
  Arguments arguments = all->fields[index], *uploaded = &slot->uploaded_arguments[index];

  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++) {
    arguments.in[i] = gst_clcsc_kernel_arguments_field(all, index, slot->in.planes[i], TRUE);
    arguments.out[i] = gst_clcsc_kernel_arguments_field(all, index, slot->out.planes[i], FALSE);
    field->offsets.s[i] = arguments.in[i].offset;
    field->offsets.s[GST_VIDEO_MAX_PLANES + i] = arguments.out[i].offset;
    arguments.in[i].offset = arguments.out[i].offset = 0;
  }
  if (!gst_clcsc_device_buffer_reserve(buffer, slot->queue.context, sizeof arguments, error))
    return FALSE;
  field->arguments = uploaded;
  field->buffer = buffer->handle;
  field->blocks = gst_clcsc_divide_up(arguments.out_width, all->tiling.block_width);
  field->block_rows = gst_clcsc_divide_up(arguments.out_height, all->tiling.block_height);
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): at worst it uploads again.
  if (memcmp(uploaded, &arguments, sizeof arguments) == 0)
    return TRUE;
  memcpy(uploaded, &arguments, sizeof arguments);
  return GST_CLCSC_ENQUEUE(&slot->queue, error, clEnqueueWriteBuffer, buffer->handle, CL_FALSE, 0, sizeof arguments,
                           uploaded);
}

gboolean gst_clcsc_dispatch(const GstClcscKernels *kernels, const GstClcscKernelArguments *all, GstClcscSlot *slot,
                            GError **error)
{
  gboolean enqueued = TRUE;

  for (gint index = 0; enqueued && index < all->n_fields; index++) {
    Field field = {kernels, slot};
    if (!prepare_field(&field, all, index, error))
      return FALSE;
    enqueued = all->tables           ? scale(&field, all, error)
               : all->tiling.by_rows ? launch(&field, CONVERT, field.block_rows, 1, 1, error)
                                     : launch(&field, CONVERT, field.blocks, field.block_rows, 1, error);
  }
  return enqueued;
}

#include "dispatch.h"

/* Work-group sizes never vary, because PoCL compiles a kernel again for each. */
enum { GROUP_WIDTH = 64, WORKERS_PER_CORE = 4, MAX_SCRATCH_BYTES = 64 << 20 };

enum { CONVERT, SCALE, SCALE_HORIZONTAL, SCALE_FINISH, MAX_KERNELS };

/* Positions among a kernel's parameters. */
enum { ARGUMENTS, IN_PLANES, OUT_PLANES = IN_PLANES + 4, TABLES = OUT_PLANES + 4, SCRATCH, FIRST };

struct GstClcscDispatcher {
  GstClcscTiling tiling;
  cl_kernel kernels[MAX_KERNELS];
  gsize group_widths[MAX_KERNELS];
};

static gboolean add_kernel(GstClcscDispatcher *dispatcher, GstClcscContext *context, cl_program program, gint index,
                           const char *name, GError **error)
{
  cl_int result;
  cl_kernel kernel = clCreateKernel(program, name, &result);
  gsize limit = 1;

  if (!gst_clcsc_check(result, "clCreateKernel", error))
    return FALSE;
  dispatcher->kernels[index] = kernel;
  if (!dispatcher->tiling.by_rows && !GST_CLCSC_CALL(error, clGetKernelWorkGroupInfo, kernel, context->device->id,
                                                     CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL))
    return FALSE;
  dispatcher->group_widths[index] = CLAMP(limit, 1, GROUP_WIDTH);
  return TRUE;
}

GstClcscDispatcher *gst_clcsc_dispatcher_new(GstClcscContext *context, cl_program program, const GstClcscPlan *plan,
                                             GError **error)
{
  static const char *const names[][MAX_KERNELS] = {
      [GST_CLCSC_WORK_ITEM_BLOCK] = {"convert", "scale_vertical", "scale_horizontal", "scale_finish"},
      [GST_CLCSC_WORK_ITEM_ROW] = {"convert", "scale"},
  };
  GstClcscWorkItem work_item = context->quirks.work_item;
  GstClcscDispatcher *dispatcher = g_new0(GstClcscDispatcher, 1);

  dispatcher->tiling = gst_clcsc_tiling_of(plan, work_item);
  for (gint i = 0; i < (gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE) ? MAX_KERNELS : SCALE) && names[work_item][i];
       i++) {
    if (!add_kernel(dispatcher, context, program, i, names[work_item][i], error)) {
      gst_clcsc_dispatcher_free(dispatcher);
      return NULL;
    }
  }
  return dispatcher;
}

void gst_clcsc_dispatcher_free(GstClcscDispatcher *dispatcher)
{
  for (gint i = 0; i < MAX_KERNELS; i++)
    GST_CLCSC_RELEASE(clReleaseKernel, dispatcher->kernels[i]);
  g_free(dispatcher);
}

/* One field, or a progressive frame, on its way into a command queue. */
typedef struct {
  GstClcscDispatcher *dispatcher;
  Arguments arguments;
  const GstClcscTransfer *in, *out;
  GstClcscWorkspace *workspace;
  GstClcscCommandQueue *queue;
  gint blocks, block_rows;
} Field;

static gboolean set_buffer(cl_kernel kernel, cl_uint index, const cl_mem *buffer, GError **error)
{
  return GST_CLCSC_CALL(error, clSetKernelArg, kernel, index, sizeof(cl_mem), buffer);
}

static gboolean set_parameters(const Field *field, gint index, GError **error)
{
  cl_kernel kernel = field->dispatcher->kernels[index];

  for (cl_uint i = 0; i < GST_VIDEO_MAX_PLANES; i++)
    if (!set_buffer(kernel, IN_PLANES + i, &field->in->buffers[i], error) ||
        !set_buffer(kernel, OUT_PLANES + i, &field->out->buffers[i], error))
      return FALSE;
  return GST_CLCSC_CALL(error, clSetKernelArg, kernel, ARGUMENTS, sizeof field->arguments, &field->arguments) &&
         (index == CONVERT || (set_buffer(kernel, TABLES, &field->workspace->tables.handle, error) &&
                               set_buffer(kernel, SCRATCH, &field->workspace->scratch.handle, error)));
}

static gboolean launch(const Field *field, gint index, gint width, gint height, gint depth, GError **error)
{
  gsize group = field->dispatcher->group_widths[index];
  const gsize global[] = {((gsize)width + group - 1) / group * group, (gsize)height, (gsize)depth},
              local[] = {group, 1, 1};

  return set_parameters(field, index, error) &&
         GST_CLCSC_ENQUEUE(field->queue, error, clEnqueueNDRangeKernel, field->dispatcher->kernels[index], 3, NULL,
                           global, local);
}

/* `band_rows` rows of blocks fit in the scratch buffer at a time. */
static gboolean scale_in_bands(const Field *field, gint band_rows, gint line_rows, GError **error)
{
  for (cl_int first = 0; first < field->block_rows; first += band_rows) {
    gint count = MIN(band_rows, field->block_rows - first);
    for (gint i = SCALE; i <= SCALE_FINISH; i++)
      if (!GST_CLCSC_CALL(error, clSetKernelArg, field->dispatcher->kernels[i], FIRST, sizeof first, &first))
        return FALSE;
    if (!launch(field, SCALE, field->arguments.in_blocks, count, line_rows, error) ||
        !launch(field, SCALE_HORIZONTAL, field->arguments.out_line, count, line_rows, error) ||
        !launch(field, SCALE_FINISH, field->blocks, count, 1, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean upload_tables(GstClcscWorkspace *workspace, GBytes *tables, GstClcscCommandQueue *queue, GError **error)
{
  gsize size;
  gconstpointer data = g_bytes_get_data(tables, &size);

  if (workspace->uploaded == tables)
    return TRUE;
  g_bytes_unref(workspace->uploaded);
  workspace->uploaded = g_bytes_ref(tables);
  return gst_clcsc_device_buffer_reserve(&workspace->tables, queue->context, size, error) &&
         GST_CLCSC_ENQUEUE(queue, error, clEnqueueWriteBuffer, workspace->tables.handle, CL_FALSE, 0, size, data);
}

static gboolean scale(const Field *field, const GstClcscKernelArguments *all, GError **error)
{
  GstClcscContext *context = field->queue->context;
  gint wanted =
      field->dispatcher->tiling.by_rows ? (gint)context->device->compute_units * WORKERS_PER_CORE : field->block_rows;
  gint band_rows = MAX(1, MIN(wanted, (gint)(MAX_SCRATCH_BYTES / all->line_bytes)));

  if (!upload_tables(field->workspace, all->tables, field->queue, error) ||
      !gst_clcsc_device_buffer_reserve(&field->workspace->scratch, context, (gsize)band_rows * all->line_bytes, error))
    return FALSE;
  return field->dispatcher->tiling.by_rows ? launch(field, SCALE, band_rows, 1, 1, error)
                                           : scale_in_bands(field, band_rows, all->line_rows, error);
}

static gboolean convert(const Field *field, GError **error)
{
  return field->dispatcher->tiling.by_rows ? launch(field, CONVERT, field->block_rows, 1, 1, error)
                                           : launch(field, CONVERT, field->blocks, field->block_rows, 1, error);
}

gboolean gst_clcsc_dispatcher_enqueue(GstClcscDispatcher *dispatcher, const GstClcscKernelArguments *all,
                                      const GstClcscTransfer *in, const GstClcscTransfer *out,
                                      GstClcscWorkspace *workspace, GstClcscCommandQueue *queue, GError **error)
{
  for (gint index = 0; index < all->n_fields; index++) {
    Field field = {dispatcher,
                   all->fields[index],
                   in,
                   out,
                   workspace,
                   queue,
                   .blocks = gst_clcsc_divide_up(all->fields[index].out_width, dispatcher->tiling.block_width),
                   .block_rows = gst_clcsc_divide_up(all->fields[index].out_height, dispatcher->tiling.block_height)};
    for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++) {
      field.arguments.in[i] = gst_clcsc_kernel_arguments_field(all, index, in->planes[i], TRUE);
      field.arguments.out[i] = gst_clcsc_kernel_arguments_field(all, index, out->planes[i], FALSE);
    }
    if (!(all->tables ? scale(&field, all, error) : convert(&field, error)))
      return FALSE;
  }
  return TRUE;
}

void gst_clcsc_workspace_clear(GstClcscWorkspace *workspace)
{
  GST_CLCSC_RELEASE(clReleaseMemObject, workspace->tables.handle);
  GST_CLCSC_RELEASE(clReleaseMemObject, workspace->scratch.handle);
  g_clear_pointer(&workspace->uploaded, g_bytes_unref);
}

#include "dispatch.h"

/* Work-group sizes never vary, because PoCL compiles a kernel again for each. */
enum { GROUP_WIDTH = 64, WORKERS_PER_CORE = 4, MAX_SCRATCH_BYTES = 64 << 20 };

enum { CONVERT, SCALE, SCALE_HORIZONTAL, SCALE_FINISH, MAX_KERNELS };

/* Positions among a kernel's parameters. */
enum { ARGUMENTS, IN_PLANES, OUT_PLANES = IN_PLANES + 4, TABLES = OUT_PLANES + 4, SCRATCH, FIRST };

struct GstClcscLauncher {
  GstClcscTiling tiling;
  cl_kernel kernels[MAX_KERNELS];
  gsize group_widths[MAX_KERNELS];
};

static gboolean add_kernel(GstClcscLauncher *launcher, GstClcscContext *context, cl_program program, gint index,
                           const char *name, GError **error)
{
  cl_int result;
  cl_kernel kernel = clCreateKernel(program, name, &result);
  gsize limit = 1;

  if (!gst_clcsc_check(result, "clCreateKernel", error))
    return FALSE;
  launcher->kernels[index] = kernel;
  if (!launcher->tiling.by_rows && !GST_CLCSC_CALL(error, clGetKernelWorkGroupInfo, kernel, context->device->id,
                                                   CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL))
    return FALSE;
  launcher->group_widths[index] = CLAMP(limit, 1, GROUP_WIDTH);
  return TRUE;
}

GstClcscLauncher *gst_clcsc_launcher_new(GstClcscContext *context, cl_program program, const GstClcscPlan *plan,
                                         GError **error)
{
  static const char *const names[][MAX_KERNELS] = {
      [GST_CLCSC_WORK_ITEM_BLOCK] = {"convert", "scale_vertical", "scale_horizontal", "scale_finish"},
      [GST_CLCSC_WORK_ITEM_ROW] = {"convert", "scale"},
  };
  GstClcscWorkItem work_item = context->quirks.work_item;
  GstClcscLauncher *launcher = g_new0(GstClcscLauncher, 1);

  launcher->tiling = gst_clcsc_tiling_of(plan, work_item);
  for (gint i = 0; i < (gst_clcsc_options_move_picture(&plan->options) ? MAX_KERNELS : SCALE) && names[work_item][i];
       i++) {
    if (!add_kernel(launcher, context, program, i, names[work_item][i], error)) {
      gst_clcsc_launcher_free(launcher);
      return NULL;
    }
  }
  return launcher;
}

void gst_clcsc_launcher_free(GstClcscLauncher *launcher)
{
  for (gint i = 0; i < MAX_KERNELS; i++)
    GST_CLCSC_RELEASE(clReleaseKernel, launcher->kernels[i]);
  g_free(launcher);
}

/* One frame or field on its way into a queue. */
typedef struct {
  GstClcscLauncher *launcher;
  Arguments arguments;
  const GstClcscTransfer *in, *out;
  GstClcscWorkspace *workspace;
  GstClcscCommandQueue *queue;
  gint blocks, block_rows;
} Pass;

static gboolean set_buffer(cl_kernel kernel, cl_uint index, const cl_mem *buffer, GError **error)
{
  return GST_CLCSC_CALL(error, clSetKernelArg, kernel, index, sizeof(cl_mem), buffer);
}

static gboolean set_parameters(const Pass *pass, gint index, GError **error)
{
  cl_kernel kernel = pass->launcher->kernels[index];

  for (cl_uint i = 0; i < GST_VIDEO_MAX_PLANES; i++)
    if (!set_buffer(kernel, IN_PLANES + i, &pass->in->buffers[i], error) ||
        !set_buffer(kernel, OUT_PLANES + i, &pass->out->buffers[i], error))
      return FALSE;
  return GST_CLCSC_CALL(error, clSetKernelArg, kernel, ARGUMENTS, sizeof pass->arguments, &pass->arguments) &&
         (index == CONVERT || (set_buffer(kernel, TABLES, &pass->workspace->tables.handle, error) &&
                               set_buffer(kernel, SCRATCH, &pass->workspace->scratch.handle, error)));
}

static gboolean launch(const Pass *pass, gint index, gint width, gint height, gint depth, GError **error)
{
  gsize group = pass->launcher->group_widths[index];
  const gsize global[] = {((gsize)width + group - 1) / group * group, (gsize)height, (gsize)depth},
              local[] = {group, 1, 1};

  return set_parameters(pass, index, error) &&
         GST_CLCSC_ENQUEUE(pass->queue, error, clEnqueueNDRangeKernel, pass->launcher->kernels[index], 3, NULL, global,
                           local);
}

/* `slots` rows of blocks fit in the scratch buffer at a time. */
static gboolean scale_in_bands(const Pass *pass, gint slots, gint line_rows, GError **error)
{
  for (cl_int first = 0; first < pass->block_rows; first += slots) {
    gint count = MIN(slots, pass->block_rows - first);
    for (gint i = SCALE; i <= SCALE_FINISH; i++)
      if (!GST_CLCSC_CALL(error, clSetKernelArg, pass->launcher->kernels[i], FIRST, sizeof first, &first))
        return FALSE;
    if (!launch(pass, SCALE, pass->arguments.in_blocks, count, line_rows, error) ||
        !launch(pass, SCALE_HORIZONTAL, pass->arguments.out_line, count, line_rows, error) ||
        !launch(pass, SCALE_FINISH, pass->blocks, count, 1, error))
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

static gboolean scale(const Pass *pass, const GstClcscPasses *passes, GError **error)
{
  GstClcscContext *context = pass->queue->context;
  gint wanted =
      pass->launcher->tiling.by_rows ? (gint)context->device->compute_units * WORKERS_PER_CORE : pass->block_rows;
  gint slots = MAX(1, MIN(wanted, (gint)(MAX_SCRATCH_BYTES / passes->line_bytes)));

  if (!upload_tables(pass->workspace, passes->tables, pass->queue, error) ||
      !gst_clcsc_device_buffer_reserve(&pass->workspace->scratch, context, (gsize)slots * passes->line_bytes, error))
    return FALSE;
  return pass->launcher->tiling.by_rows ? launch(pass, SCALE, slots, 1, 1, error)
                                        : scale_in_bands(pass, slots, passes->line_rows, error);
}

static gboolean convert(const Pass *pass, GError **error)
{
  return pass->launcher->tiling.by_rows ? launch(pass, CONVERT, pass->block_rows, 1, 1, error)
                                        : launch(pass, CONVERT, pass->blocks, pass->block_rows, 1, error);
}

gboolean gst_clcsc_launcher_run(GstClcscLauncher *launcher, const GstClcscPasses *passes, const GstClcscTransfer *in,
                                const GstClcscTransfer *out, GstClcscWorkspace *workspace, GstClcscCommandQueue *queue,
                                GError **error)
{
  for (gint field = 0; field < passes->count; field++) {
    Pass pass = {launcher,
                 passes->arguments[field],
                 in,
                 out,
                 workspace,
                 queue,
                 .blocks = gst_clcsc_divide_up(passes->arguments[field].out_width, launcher->tiling.block_width),
                 .block_rows = gst_clcsc_divide_up(passes->arguments[field].out_height, launcher->tiling.block_height)};
    for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++) {
      pass.arguments.in[i] = gst_clcsc_passes_select_rows(passes, field, in->planes[i], TRUE);
      pass.arguments.out[i] = gst_clcsc_passes_select_rows(passes, field, out->planes[i], FALSE);
    }
    if (!(passes->tables ? scale(&pass, passes, error) : convert(&pass, error)))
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

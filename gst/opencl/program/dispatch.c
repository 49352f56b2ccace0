/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "dispatch.h"

#include "scaler-tables.h"
#include <string.h>

/* Work-group sizes never vary, because PoCL compiles a kernel again for each. */
enum { GROUP_WIDTH = GST_CLCSC_TILE_WORKERS, GROUP_HEIGHT = 4, WORKERS_PER_CORE = 4 };
enum { TURN_GROUP_WIDTH = 8, TURN_GROUP_HEIGHT = 8, TURNED_ROW_ALIGNMENT = 64 };
enum { MAX_LOCAL_BYTES = 32 << 10, MAX_SCRATCH_BYTES = 64 << 20 };

/* By how many parameters they have. */
enum { TURN, CONVERT, FINISH_PLANES, HORIZONTAL_FIRST, SCALE, MAP_PLANES, SCALE_PLANES, INTO_SCRATCH };

/* Positions among a kernel's parameters. Each kernel has the first so many. */
enum { ARGUMENTS, IN_PLANES, OUT_PLANES = IN_PLANES + 4, OFFSETS = OUT_PLANES + 4, TABLES, SCRATCH, FIRST, LINES };

static gboolean add_kernel(GstClcscKernels *kernels, GstClcscContext *context, cl_program program, gint index,
                           GError **error)
{
  static const char *const names[] = {"turn",  "convert",    "finish_planes", "scale_horizontal_first",
                                      "scale", "map_planes", "scale_planes",  "scale_into_scratch"};
  gsize limit = 1, *group = kernels->groups[index];
  cl_int result;

  kernels->handles[index] = clCreateKernel(program, names[index], &result);
  if (!gst_clcsc_check(result, "clCreateKernel", error) ||
      (context->quirks.work_item == GST_CLCSC_WORK_ITEM_BLOCK &&
       !GST_CLCSC_CALL(error, clGetKernelWorkGroupInfo, kernels->handles[index], context->device->id,
                       CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL)))
    return FALSE;
  group[0] = CLAMP(limit, 1, index == TURN ? TURN_GROUP_WIDTH : GROUP_WIDTH);
  group[1] = index == CONVERT || index == SCALE ? CLAMP(limit / group[0], 1, GROUP_HEIGHT)
             : index == TURN                    ? CLAMP(limit / group[0], 1, TURN_GROUP_HEIGHT)
                                                : 1;
  group[2] = 1;
  return TRUE;
}

static gboolean has_kernel(const GstClcscPlan *plan, gboolean by_rows, gint index)
{
  gboolean scales = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE) != NULL;

  if (index == MAP_PLANES || index == FINISH_PLANES || index == SCALE_PLANES)
    return scales && gst_clcsc_plan_has_rgb_stages(plan);
  if (index == TURN)
    return gst_clcsc_turn_moves(&plan->turn);
  return index == CONVERT || (scales && !(by_rows && index == INTO_SCRATCH));
}

gboolean gst_clcsc_kernels_init(GstClcscKernels *kernels, GstClcscContext *context, cl_program program,
                                const GstClcscPlan *plan, GError **error)
{
  gboolean by_rows = context->quirks.work_item == GST_CLCSC_WORK_ITEM_ROW;
  cl_ulong local_bytes = 0;

  for (gint index = 0; index < GST_CLCSC_MAX_KERNELS; index++)
    if (has_kernel(plan, by_rows, index) && !add_kernel(kernels, context, program, index, error))
      return FALSE;
  if (!has_kernel(plan, by_rows, INTO_SCRATCH))
    return TRUE;
  if (!GST_CLCSC_CALL(error, clGetDeviceInfo, context->device->id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes,
                      &local_bytes, NULL))
    return FALSE;
  /* A driver may keep a little of it for itself. */
  kernels->tile_floats =
      (gint)(MIN(local_bytes, MAX_LOCAL_BYTES) / 32 * 31 / sizeof(gfloat) / kernels->groups[SCALE][1]);
  return TRUE;
}

void gst_clcsc_kernels_clear(GstClcscKernels *kernels)
{
  for (gint i = 0; i < GST_CLCSC_MAX_KERNELS; i++)
    GST_CLCSC_RELEASE(clReleaseKernel, kernels->handles[i]);
}

/* One field, or a progressive frame, on its way into a command queue. */
typedef struct {
  cl_long8 offsets;                        /* of the input's planes, then the output's */
  cl_mem planes[2 * GST_VIDEO_MAX_PLANES]; /* the same */
  const GstClcscKernels *kernels;
  GstClcscSlot *slot;
  const Arguments *arguments;
  cl_mem buffer; /* which holds them */
  gint blocks, block_rows;
  cl_int first; /* the scaler's parameter of that name */
} Field;

static gboolean launch(const Field *field, gint index, gint width, gint height, gint depth, GError **error)
{
  GstClcscSlot *slot = field->slot;
  cl_kernel kernel = field->kernels->handles[index];
  const gsize *group = field->kernels->groups[index];
  gsize global[] = {(gsize)width, (gsize)height, (gsize)depth};
  cl_mem buffers[FIRST] = {field->buffer, [TABLES] = slot->tables.handle, [SCRATCH] = slot->scratch.handle};

  for (gint axis = 0; axis < 2; axis++)
    global[axis] = (global[axis] + group[axis] - 1) / group[axis] * group[axis];
  memcpy(&buffers[IN_PLANES], field->planes, sizeof field->planes);
  for (cl_uint i = ARGUMENTS; i < (index < HORIZONTAL_FIRST ? TABLES : FIRST); i++)
    if (i != OFFSETS && !GST_CLCSC_CALL(error, clSetKernelArg, kernel, i, sizeof(cl_mem), &buffers[i]))
      return FALSE;
  return GST_CLCSC_CALL(error, clSetKernelArg, kernel, OFFSETS, sizeof field->offsets, &field->offsets) &&
         (index < SCALE || GST_CLCSC_CALL(error, clSetKernelArg, kernel, FIRST, sizeof field->first, &field->first)) &&
         GST_CLCSC_ENQUEUE(&slot->queue, error, clEnqueueNDRangeKernel, kernel, 3, NULL, global, group);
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

static gboolean reserve_scratch(const Field *field, gsize floats, GError **error)
{
  return gst_clcsc_device_buffer_reserve(&field->slot->scratch, field->slot->queue.context,
                                         MAX(floats, 1) * sizeof(gfloat), error);
}

/* The scratch memory that the horizontal filter fills if it comes first: see kernels/entry/horizontal-first.cl. */
static gsize horizontal_first_floats(const Field *field, const GstClcscPlan *plan)
{
  const Arguments *a = field->arguments;
  gint pictures = (1 + gst_clcsc_format_is_subsampled(plan->out.format)) * plan->in.n_components;

  return a->scaling == SCALING_HORIZONTAL_FIRST ? (gsize)pictures * (gsize)a->in[0].rows * (gsize)a->scratch_line : 0;
}

static gboolean scale_horizontally_if_first(const Field *field, const GstClcscKernelArguments *all, GError **error)
{
  return field->arguments->scaling != SCALING_HORIZONTAL_FIRST ||
         launch(field, HORIZONTAL_FIRST, all->tiling.by_rows ? 1 : field->arguments->out_width,
                field->arguments->in[0].rows, 1 + gst_clcsc_format_is_subsampled(all->plan.out.format), error);
}

static gboolean scale_by_rows(Field *field, const GstClcscKernelArguments *all, GError **error)
{
  const Arguments *a = field->arguments;
  gint floats = gst_clcsc_scaler_count_lines(all, a) * (a->in_line + a->out_line);
  gint wanted = (gint)field->slot->queue.context->device->compute_units * WORKERS_PER_CORE;
  gint workers = MAX(1, MIN(wanted, MAX_SCRATCH_BYTES / (gint)sizeof(gfloat) / floats));

  field->first = (cl_int)horizontal_first_floats(field, &all->plan);
  return reserve_scratch(field, (gsize)field->first + (gsize)workers * (gsize)floats, error) &&
         scale_horizontally_if_first(field, all, error) && launch(field, SCALE, workers, 1, 1, error);
}

static gboolean scale_by_tiles(Field *field, const GstClcscKernelArguments *all, GError **error)
{
  const Arguments *a = field->arguments;
  const gsize *group = field->kernels->groups[SCALE];
  gboolean in_bands = a->scaling == SCALING_THROUGH_SCRATCH;
  gint lines = gst_clcsc_scaler_count_lines(all, a), tiles = gst_clcsc_divide_up(field->blocks, a->tile_blocks);
  gsize local_bytes = group[1] * (gsize)lines * (gsize)(a->in_line + a->out_line) * sizeof(gfloat);
  gsize row_floats = (gsize)lines * (gsize)a->scratch_line;

  /* A band is as many rows of blocks as the scratch buffer holds, in whole work-groups. */
  gint band = (gint)(MAX(1, MAX_SCRATCH_BYTES / sizeof(gfloat) / row_floats / group[1]) * group[1]);
  band = in_bands ? MIN(band, field->block_rows) : field->block_rows;
  if (!reserve_scratch(field, in_bands ? (gsize)band * row_floats : horizontal_first_floats(field, &all->plan),
                       error) ||
      !GST_CLCSC_CALL(error, clSetKernelArg, field->kernels->handles[SCALE], LINES, local_bytes, NULL) ||
      !scale_horizontally_if_first(field, all, error))
    return FALSE;
  for (field->first = 0; field->first < field->block_rows; field->first += band) {
    gint rows = MIN(band, field->block_rows - field->first), line_rows = gst_clcsc_scaler_count_rows(all);
    if ((in_bands && !launch(field, INTO_SCRATCH, a->in_blocks, rows, line_rows, error)) ||
        !launch(field, SCALE, tiles * (gint)group[0], rows, 1, error))
      return FALSE;
  }
  return TRUE;
}

/* Puts the turn between the stored planes and the other kernels. Returns the bytes of its result. */
static gsize lay_out_turn(Arguments *arguments, Field *field, Field *turn, const GstClcscKernelArguments *all)
{
  const GstClcscLayout *stored = &all->plan.stored, *in = &all->plan.in;
  const GstVideoRectangle *source = &all->geometry.source;
  gsize size = 0;

  for (gint c = 0; c < in->n_components; c++) {
    const PlaneArguments *from = &arguments->in[stored->components[c].plane];
    arguments->turned[in->components[c].plane] = (TurnedPlane){
        from->stride, gst_clcsc_divide_up(source->x + source->w, stored->components[c].factor_x), from->rows};
  }
  for (gint i = 0; i < in->n_planes; i++) {
    const TurnedPlane *from = &arguments->turned[i];
    gint bytes = in->groups[i].bytes, tile = TURN_TILE_BYTES / bytes;
    gint columns = arguments->turn.transposes ? from->rows : from->columns,
         rows = arguments->turn.transposes ? from->columns : from->rows;
    arguments->in[i] =
        (PlaneArguments){0, GST_ROUND_UP_N(columns * bytes, TURNED_ROW_ALIGNMENT), rows, columns * bytes};
    field->offsets.s[i] = turn->offsets.s[GST_VIDEO_MAX_PLANES + i] = (cl_long)size;
    size += (gsize)arguments->in[i].stride * (gsize)rows;
    turn->blocks = MAX(turn->blocks, gst_clcsc_divide_up(from->columns, tile));
    turn->block_rows = MAX(turn->block_rows, gst_clcsc_divide_up(from->rows, tile));
  }
  return size;
}

static gboolean prepare_turn(Arguments *arguments, Field *field, Field *turn, const GstClcscKernelArguments *all,
                             GError **error)
{
  GstClcscDeviceBuffer *turned = &field->slot->turned;

  *turn = *field;
  turn->blocks = turn->block_rows = 0;
  if (!gst_clcsc_device_buffer_reserve(turned, field->slot->queue.context, lay_out_turn(arguments, field, turn, all),
                                       error))
    return FALSE;
  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++)
    field->planes[i] = turn->planes[GST_VIDEO_MAX_PLANES + i] = turned->handle;
  return TRUE;
}

/* Completes a field's arguments with the slot's planes. */
static void take_planes(Field *field, Arguments *arguments, const GstClcscKernelArguments *all, gint index)
{
  const GstClcscSlot *slot = field->slot;

  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++) {
    arguments->in[i] = gst_clcsc_kernel_arguments_field(all, index, slot->in.planes[i], TRUE);
    arguments->out[i] = gst_clcsc_kernel_arguments_field(all, index, slot->out.planes[i], FALSE);
    field->planes[i] = slot->in.buffers[i];
    field->planes[GST_VIDEO_MAX_PLANES + i] = slot->out.buffers[i];
    field->offsets.s[i] = arguments->in[i].offset;
    field->offsets.s[GST_VIDEO_MAX_PLANES + i] = arguments->out[i].offset;
    arguments->in[i].offset = arguments->out[i].offset = 0;
  }
  field->blocks = gst_clcsc_divide_up(arguments->out_width, all->tiling.block_width);
  field->block_rows = gst_clcsc_divide_up(arguments->out_height, all->tiling.block_height);
}

/* Into the slot's buffer number `place`, unless its last job had the same. */
static gboolean upload_arguments(Field *field, const Arguments *arguments, gint place, GError **error)
{
  GstClcscSlot *slot = field->slot;
  GstClcscDeviceBuffer *buffer = &slot->arguments[place];
  Arguments *uploaded = &slot->uploaded_arguments[place];

  if (!gst_clcsc_device_buffer_reserve(buffer, slot->queue.context, sizeof *arguments, error))
    return FALSE;
  field->arguments = uploaded;
  field->buffer = buffer->handle;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): at worst it uploads again.
  if (memcmp(uploaded, arguments, sizeof *arguments) == 0)
    return TRUE;
  memcpy(uploaded, arguments, sizeof *arguments);
  return GST_CLCSC_ENQUEUE(&slot->queue, error, clEnqueueWriteBuffer, buffer->handle, CL_FALSE, 0, sizeof *arguments,
                           uploaded);
}

static gboolean enqueue_turn(const Field *turn, const GstClcscKernelArguments *all, GError **error)
{
  return all->tiling.by_rows ? launch(turn, TURN, 1, gst_clcsc_divide_up(turn->block_rows, TURN_STRIP), 1, error)
                             : launch(turn, TURN, turn->blocks, turn->block_rows, 1, error);
}

/* Puts the planes of floats in the place of the first plane of the input, or of the output. */
static void use_floats(Field *field, gboolean as_input)
{
  gint place = as_input ? 0 : GST_VIDEO_MAX_PLANES;

  field->planes[place] = field->slot->floats.handle;
  field->offsets.s[place] = 0;
}

static gboolean map_planes(Field *field, gint pass, gboolean by_rows, GError **error)
{
  const FloatPlanes *floats = &field->arguments->floats[pass];

  field->first = pass;
  return launch(field, MAP_PLANES, by_rows ? 1 : floats->columns, floats->rows, 1, error);
}

/* From the scaler's planes of floats to the output: see kernels/entry/float-planes.cl. */
static gboolean finish_planes(Field *field, const GstClcscKernelArguments *all, gint index, GError **error)
{
  Arguments arguments = all->finishes[index];
  const FloatPlanes *floats = arguments.floats;
  gboolean by_rows = all->tiling.by_rows, scales_again = arguments.stages_before_scaling > 0;

  take_planes(field, &arguments, all, index);
  use_floats(field, TRUE);
  if (!upload_arguments(field, &arguments, 2 + index, error))
    return FALSE;
  Field between = *field;
  use_floats(&between, FALSE);
  if (scales_again && !map_planes(&between, 0, by_rows, error))
    return FALSE;
  /* A field may have no row of the picture. */
  for (between.first = 0; scales_again && arguments.bottom > arguments.top && between.first < 2; between.first++) {
    const FloatPlanes *to = &floats[between.first + 1];
    if (!launch(&between, SCALE_PLANES, by_rows ? 1 : to->columns, to->rows,
                gst_clcsc_kernel_arguments_float_planes(all), error))
      return FALSE;
  }
  return (arguments.stages_before_scaling == GST_CLCSC_N_STAGE_TYPES || map_planes(&between, 2, by_rows, error)) &&
         launch(field, FINISH_PLANES, by_rows ? 1 : field->blocks, field->block_rows, 1, error);
}

static gboolean dispatch_field(Field *field, const GstClcscKernelArguments *all, gint index, GError **error)
{
  Arguments arguments = all->fields[index];
  gboolean turns = gst_clcsc_turn_moves(&arguments.turn), by_rows = all->tiling.by_rows;
  Field turn;

  take_planes(field, &arguments, all, index);
  if ((turns && !prepare_turn(&arguments, field, &turn, all, error)) ||
      !upload_arguments(field, &arguments, index, error))
    return FALSE;
  turn.buffer = field->buffer;
  if (turns && !enqueue_turn(&turn, all, error))
    return FALSE;
  if (!all->tables)
    return by_rows ? launch(field, CONVERT, field->block_rows, 1, 1, error)
                   : launch(field, CONVERT, field->blocks, field->block_rows, 1, error);
  if (all->floats > 0)
    use_floats(field, FALSE);
  return (by_rows ? scale_by_rows : scale_by_tiles)(field, all, error) &&
         (all->floats == 0 || finish_planes(field, all, index, error));
}

gboolean gst_clcsc_dispatch(const GstClcscKernels *kernels, const GstClcscKernelArguments *all, GstClcscSlot *slot,
                            GError **error)
{
  gboolean enqueued = (!all->tables || upload_tables(slot, all->tables, error)) &&
                      (all->floats == 0 || gst_clcsc_device_buffer_reserve(&slot->floats, slot->queue.context,
                                                                           all->floats * sizeof(gfloat), error));

  for (gint index = 0; enqueued && index < all->n_fields; index++)
    enqueued = dispatch_field(&(Field){.kernels = kernels, .slot = slot}, all, index, error);
  return enqueued;
}

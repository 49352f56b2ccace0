/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "operation.h"

#include "kernels/arithmetic.h"

#define NAME_AND_DOMAINS(name, TAKES, GIVES) #name, GST_CLCSC_DOMAIN_##TAKES, GST_CLCSC_DOMAIN_##GIVES
#define DESCRIBE_ON_PIXELS(NAME, name, Parameters, function, TAKES, GIVES, READS)                                      \
  [GST_CLCSC_OP_##NAME] = {NAME_AND_DOMAINS(name, TAKES, GIVES), #function, #Parameters, sizeof(Parameters),           \
                           GST_CLCSC_READS_##READS},
#define DESCRIBE(NAME, name, TAKES, GIVES) [GST_CLCSC_OP_##NAME] = {NAME_AND_DOMAINS(name, TAKES, GIVES)},

#define CHECK_SIZE(NAME, name, Parameters, ...) G_STATIC_ASSERT(sizeof(Parameters) <= sizeof(AnyParameters));
PIXEL_OPERATIONS(CHECK_SIZE)

const GstClcscOperationInfo *gst_clcsc_operation_info(GstClcscOperationType type)
{
  // clang-format off
  static const GstClcscOperationInfo infos[] = {
      PIXEL_OPERATIONS(DESCRIBE_ON_PIXELS)
      NEIGHBOUR_OPERATIONS(DESCRIBE)
      DESCRIBE_ON_PIXELS(OVERLAYS, overlays, UnderOverlays, lay_under_overlays, ANY, ANY, COLOUR)
      DESCRIBE(UNPACK, unpack, CODES, CODES)
      DESCRIBE(PACK, pack, CODES, CODES)
      DESCRIBE(VIDEO_CONVERTER, GstVideoConverter, CODES, CODES)
  };
  // clang-format on

  return &infos[type];
}

GstClcscOperation gst_clcsc_matrix_operation(GstClcscAffine exact, gboolean only_recodes)
{
  return GST_CLCSC_OPERATION(MATRIX, .matrix = gst_clcsc_affine_to_floats(exact, 0), .exact = exact,
                             .only_recodes = only_recodes);
}

void gst_clcsc_operations_append(GstClcscOperations *operations, GstClcscOperation operation)
{
  g_return_if_fail(operations->count < MAX_OPERATIONS);
  operations->at[operations->count++] = operation;
}

void gst_clcsc_operations_simplify(GstClcscOperations *operations)
{
  GstClcscOperation *at = operations->at;
  gint kept = 0;

  for (gint i = 0; i < operations->count; i++) {
    GstClcscOperation next = at[i];
    if (next.type == GST_CLCSC_OP_MATRIX && kept > 0 && at[kept - 1].type == GST_CLCSC_OP_MATRIX) {
      const GstClcscOperation *last = &at[--kept];
      next = gst_clcsc_matrix_operation(gst_clcsc_affine_chain(last->exact, next.exact),
                                        last->only_recodes && next.only_recodes);
    }
    if (next.type != GST_CLCSC_OP_MATRIX || !gst_clcsc_affine_is_identity(&next.exact))
      at[kept++] = next;
  }
  operations->count = kept;
}

gboolean gst_clcsc_operations_read_alpha(const GstClcscOperations *operations)
{
  for (gint i = 0; i < operations->count; i++)
    if (gst_clcsc_operation_info(operations->at[i].type)->reads == GST_CLCSC_READS_ALPHA)
      return TRUE;
  return FALSE;
}

GArray *gst_clcsc_operations_lut(const GstClcscOperations *operations)
{
  for (gint i = 0; i < operations->count; i++)
    if (operations->at[i].lut)
      return operations->at[i].lut;
  return NULL;
}

gboolean gst_clcsc_operations_are_linear(const GstClcscOperations *operations)
{
  for (gint i = 0; i < operations->count; i++) {
    GstClcscOperationType type = operations->at[i].type;
    if (type != GST_CLCSC_OP_TURN && type != GST_CLCSC_OP_SCALE && type != GST_CLCSC_OP_MATRIX)
      return FALSE;
  }
  return TRUE;
}

#define RUN(NAME, name, Parameters, function, TAKES, GIVES, READS)                                                     \
  if (operation->type == GST_CLCSC_OP_##NAME)                                                                          \
    LANES(function)(&operation->name, values ARGUMENTS_FOR_##READS);

void gst_clcsc_operations_run(const GstClcscOperations *operations, gfloat values[4])
{
  for (const GstClcscOperation *operation = operations->at; operation < operations->at + operations->count;
       operation++) {
    const LutEntry *lut = operation->lut ? (const LutEntry *)operation->lut->data : NULL;
    PIXEL_OPERATIONS(RUN)
  }
}

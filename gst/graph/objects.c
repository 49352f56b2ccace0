/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "objects.h"

#include "order.h"
#include "output.h"
#include "split.h"

static GstClcscPass describe_pass(const GstClcscImage *in, const GstClcscImage *out, const GstClcscOptions *options,
                                  const Turn *turn, gboolean enlarges)
{
  GstClcscGeometry any_such = {{0, 0, 2, 2}, {0, 0, enlarges ? 3 : 1, 2}};
  GstClcscOperations operations = gst_clcsc_choose_operations(&in->info, &out->info, options, &any_such);
  GstClcscPass pass = gst_clcsc_describe_output(&operations, &in->info, &out->info, options);
  GstClcscOperations *list = &pass.before;

  for (gint i = 0; i < operations.count; i++) {
    if (operations.at[i].type == GST_CLCSC_OP_SCALE)
      list = &pass.after;
    else
      gst_clcsc_operations_append(list, operations.at[i]);
  }
  pass.operation = GST_CLCSC_OP_SCALE_OBJECTS;
  pass.in = *in;
  pass.out = *out;
  pass.geometry.turn = *turn;
  pass.takes_objects[enlarges] = TRUE;
  pass.options = *options;
  gst_clcsc_pass_set_chroma_mode(&pass, options->chroma_mode);
  return pass;
}

void gst_clcsc_add_object_passes(GstClcscPasses *passes, const GstClcscImage *in, const GstClcscImage *out,
                                 const GstClcscOptions *options, const Turn *turn)
{
  GstClcscImage from = gst_clcsc_image_unpacked(in);
  GstClcscPass reducing = describe_pass(&from, out, options, turn, FALSE);
  GstClcscPass enlarging = describe_pass(&from, out, options, turn, TRUE);

  if (!gst_clcsc_image_has_layout(in))
    gst_clcsc_passes_append(passes, &(GstClcscPass){GST_CLCSC_OP_UNPACK, *in, from});
  reducing.takes_objects[TRUE] = reducing.before.count == enlarging.before.count;
  gst_clcsc_passes_append(passes, &reducing);
  enlarging.revisits = TRUE;
  if (!reducing.takes_objects[TRUE])
    gst_clcsc_passes_append(passes, &enlarging);
}

GstClcscRowRuns gst_clcsc_rows_of_objects(const GArray *objects, gint least_gap)
{
  g_autoptr(GArray) ranges = g_array_sized_new(FALSE, FALSE, sizeof(GstClcscRowRange), objects->len);

  for (guint i = 0; i < objects->len; i++) {
    const GstClcscObject *object = &g_array_index(objects, GstClcscObject, i);
    GstClcscRowRange rows = {object->geometry.source.y, object->geometry.source.y + object->geometry.source.h};
    if (gst_clcsc_object_exists(object))
      g_array_append_val(ranges, rows);
  }
  return gst_clcsc_row_runs_of(ranges, least_gap);
}

void gst_clcsc_add_passes_for_object(GstClcscPasses *passes, const GstClcscPass *pass, const GstClcscGeometry *geometry)
{
  GstClcscOperations operations = {0};

  if (gst_clcsc_turn_moves(&geometry->turn))
    gst_clcsc_operations_append(&operations, GST_CLCSC_OPERATION(TURN));
  for (gint i = 0; i < pass->before.count; i++)
    gst_clcsc_operations_append(&operations, pass->before.at[i]);
  gst_clcsc_operations_append(&operations, GST_CLCSC_OPERATION(SCALE));
  for (gint i = 0; i < pass->after.count; i++)
    gst_clcsc_operations_append(&operations, pass->after.at[i]);
  gst_clcsc_split_operations(passes, &operations, pass, &pass->options, geometry, NULL);
}

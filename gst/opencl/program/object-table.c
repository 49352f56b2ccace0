/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "object-table.h"

#include "graph/formula.h"

#define WORDS_IN(type) ((guint)(sizeof(type) / sizeof(gint32)))

GArray *gst_clcsc_object_table_new(const GstClcscPass *pass)
{
  GArray *table = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(gint32)), WORDS_IN(SampledCurve));
  GstClcscScaling scaling = gst_clcsc_pass_scaling(pass, &pass->options);

  gst_clcsc_sample_curve((SampledCurve *)table->data, &scaling);
  return table;
}

static void describe_filters(Formula formulas[2], const GstClcscScaling *scaling, gboolean from_chroma)
{
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++) {
    GstClcscDesign design =
        gst_clcsc_design_for(scaling, (GstClcscFilterRole){axis, from_chroma, .field = GST_CLCSC_FIELD_NONE});
    formulas[axis] = gst_clcsc_formula_of(&design);
  }
}

static void describe_object(Object *object, const GstClcscPass *pass, const GstClcscGeometry *geometry)
{
  GstClcscScaling scaling = gst_clcsc_pass_scaling(pass, &pass->options);
  const GstVideoRectangle *target = &geometry->target;

  object->left = target->x;
  object->right = target->x + target->w;
  object->top = target->y;
  object->bottom = target->y + target->h;

  /* The kernel reads the stored frame, so there is no turned image whose rows could end sooner than the object's. */
  scaling.rows[0] = scaling.rows[1] = GST_CLCSC_MAX_SIZE;
  scaling.scan = GST_CLCSC_SCAN_PROGRESSIVE;
  scaling.geometry = *geometry;
  describe_filters(object->luma, &scaling, FALSE);
  if (pass->before.count > 0)
    scaling.geometry.target = gst_clcsc_geometry_turned_source(geometry);
  describe_filters(object->chroma, &scaling, TRUE);
}

GArray *gst_clcsc_object_table_fill(const GArray *empty, const GstClcscPass *pass, const GArray *objects, gint *count)
{
  GArray *table = g_array_sized_new(FALSE, FALSE, sizeof(gint32), empty->len + objects->len * WORDS_IN(Object));

  g_array_append_vals(table, empty->data, empty->len);
  *count = 0;
  for (guint slot = 0; slot < objects->len; slot++) {
    const GstClcscObject *given = &g_array_index(objects, GstClcscObject, slot);
    Object object = {.slot = (gint)slot};
    if (!gst_clcsc_pass_takes(pass, given))
      continue;
    if (gst_clcsc_object_exists(given))
      describe_object(&object, pass, &given->geometry);
    g_array_append_vals(table, &object, WORDS_IN(Object));
    ++*count;
  }
  return table;
}

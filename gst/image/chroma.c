/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "chroma.h"

#include "layout.h"
#include <math.h>

gint gst_clcsc_field_rows(GstClcscField field, gint rows)
{
  return field == GST_CLCSC_FIELD_NONE ? rows : (rows + 1 - field) / 2;
}

GstClcscSiting gst_clcsc_siting_of(const GstVideoInfo *info)
{
  return (GstClcscSiting){
      {gst_clcsc_format_chroma_factor(info->finfo, HORIZONTAL), gst_clcsc_format_chroma_factor(info->finfo, VERTICAL)},
      {(info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0,
       (info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0}};
}

GstClcscGrid gst_clcsc_chroma_grid(const GstClcscSiting *siting, Axis axis, GstClcscField field)
{
  gint factor = siting->factor[axis];

  if (siting->cosited[axis])
    return (GstClcscGrid){factor, 0};
  if (axis == VERTICAL && factor == 2 && field != GST_CLCSC_FIELD_NONE)
    return (GstClcscGrid){factor, field == GST_CLCSC_FIELD_TOP ? 0.25 : 0.75};
  return (GstClcscGrid){factor, (factor - 1) / 2.0};
}

static gdouble triangle(gdouble distance)
{
  return MAX(0, 1 - fabs(distance));
}

static gdouble down_weight(GstClcscGrid to, gint pixel)
{
  if (to.phase == 0)
    return triangle((gdouble)pixel / to.factor) / to.factor;
  if (to.factor == 2)
    return triangle(pixel - to.phase);
  return pixel >= 0 ? 1.0 / to.factor : 0;
}

void gst_clcsc_chroma_weigh_up(ChromaWeights *weights, GstClcscGrid from, gboolean filtered)
{
  for (gint pixel = 0; pixel < from.factor; pixel++)
    for (gint k = -1; k <= 1; k++)
      weights->up[pixel].at[k + 1] = (gfloat)triangle((filtered ? (pixel - from.phase) / from.factor : 0) - k);
}

void gst_clcsc_chroma_weigh_down(ChromaWeights *weights, GstClcscGrid to, gboolean filtered)
{
  for (gint pixel = 1 - to.factor; pixel < to.factor; pixel++)
    weights->down[pixel + 3] = (gfloat)(filtered ? down_weight(to, pixel) : pixel == 0);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Skips frames that downstream would show too late, as GstBaseTransform does for the buffers that it handles. */
#pragma once

#include <gst/base/gstbasetransform.h>

/* Under the element's object lock. */
typedef struct {
  GstClockTime earliest_time;
  gdouble proportion;
  guint64 processed, dropped;
} GstClcscQos;

void gst_clcsc_qos_reset(GstClcscQos *qos, GstBaseTransform *transform);
void gst_clcsc_qos_update(GstClcscQos *qos, GstBaseTransform *transform, GstEvent *event);

/* Whether a frame with these times is late. If so, a QoS message has been posted for it. */
gboolean gst_clcsc_qos_skips(GstClcscQos *qos, GstBaseTransform *transform, GstClockTime time, GstClockTime duration);

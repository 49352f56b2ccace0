/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GstClcscPictureMeta, which says what part of the input a frame shows, where, and which way up. GstClcscTensorMeta
 * says the same for each slot of a tensor. They are custom metas, so that any language can read them. docs/scaling.md
 * and docs/tensors.md list their fields. */
#pragma once

#include "graph/geometry.h"

void gst_clcsc_picture_meta_register(void);
void gst_clcsc_picture_meta_add(GstBuffer *buffer, const GstClcscGeometry *geometry,
                                GstVideoOrientationMethod direction);
gboolean gst_clcsc_meta_is_picture(const GstMeta *meta);

void gst_clcsc_tensor_meta_register(void);

/* For the `count` slots of the tensor. */
void gst_clcsc_tensor_meta_add(GstBuffer *buffer, const GstClcscObject *objects, gint count,
                               GstVideoOrientationMethod direction);

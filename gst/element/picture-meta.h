/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GstClcscPictureMeta, which says what part of the input a frame shows, where, and which way up. It is a custom meta,
 * so that any language can read it. docs/scaling.md lists its fields. */
#pragma once

#include "graph/geometry.h"

void gst_clcsc_picture_meta_register(void);
void gst_clcsc_picture_meta_add(GstBuffer *buffer, const GstClcscGeometry *geometry,
                                GstVideoOrientationMethod direction);
gboolean gst_clcsc_meta_is_picture(const GstMeta *meta);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The reference's filters: chroma siting, fields, cropping, turning and scaling. */
#pragma once

#include "reference.h"

/* Whether the output's top field is made from the input's bottom field. */
gboolean swaps_fields(const GstVideoInfo *in, const GstVideoInfo *out, const Recipe *recipe);

/* Takes a plane from the luma or chroma grid of `in` to that of `out`. */
Plane resample(const Plane *stored, const GstVideoInfo *in, gboolean from_chroma, const GstVideoInfo *out,
               gboolean to_chroma, const Recipe *recipe);

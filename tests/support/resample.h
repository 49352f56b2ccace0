/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The reference's filters: chroma siting, fields, cropping, turning and scaling. */
#pragma once

#include "reference.h"

/* Takes a plane from the luma or chroma grid of `in` to that of `out`. */
Plane resample(const Plane *stored, const GstVideoInfo *in, gboolean from_chroma, const GstVideoInfo *out,
               gboolean to_chroma, const Recipe *recipe);

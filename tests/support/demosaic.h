/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The reference's demosaicing, as docs/cameras.md has it.
 *
 * The tests keep a mosaic as a grey picture of whole bytes or words, in a format that has the mosaic's name. */
#pragma once

#include "picture.h"

gboolean is_mosaic_name(const char *format);

/* Takes the size and the colorimetry from `caps`. */
GstVideoInfo mosaic_info_of(const GstCaps *caps);

/* Demosaics `area`, or all if that is empty. `rgb` then describes the result. Bits beyond the depth are ignored. */
Picture *reference_demosaic(const Picture *mosaic, const GstVideoInfo *info, GstVideoRectangle area, GstVideoInfo *rgb);

/* What a camera would see of an RGB picture. */
Picture *mosaic_of(const Picture *rgb, const GstVideoInfo *info);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of docs/formats.md in doubles, written for clarity and sharing no code with the plugin. */
#pragma once

#include "grading.h"
#include "picture.h"

/* How far a sample may be from the reference. Perfect rounding is 0.5. */
#define TOLERANCE 0.55

/* All zero is a plain conversion with the default properties. */
typedef struct {
  const char *method;                  /* a nick of the `method` property; NULL is bilinear2 */
  double envelope, sharpness, sharpen; /* 0 is the default */
  GstVideoRectangle source, target;    /* empty is the whole frame */
  GstVideoOrientationMethod direction;
  guint32 border;                        /* 0xAARRGGBB in sRGB */
  guint32 background;                    /* the same, for output in SDR */
  gboolean bottom_field;                 /* of the output, for alternate frames */
  gboolean repeats_chroma, skips_chroma; /* instead of filtering up, and down */
  gboolean remaps_gamma;
  gboolean maps_hdr;            /* with `primaries`, where they differ */
  gboolean maps_gamut;          /* between SDR or linear sides, by way of a display's light */
  double peak, white;           /* of HDR input and of SDR, in cd/m2; 0 is 1000, and 203 */
  double nudge;                 /* added to each sensitive channel in light, as a share of its pixel's largest */
  const double (*primaries)[3]; /* from the input's RGB to the output's */
  const Picture *layer; /* overlays on the output's luma grid: its R'G'B' premultiplied, and alpha, from 0 to 1 */
  const Grading *grading;
} Recipe;

/* `recipe` may be NULL. `in` describes the stored frame, of which the recipe may take a part. */
Picture *reference_convert(const Picture *picture, const GstVideoInfo *in, const GstVideoInfo *out,
                           const Recipe *recipe);

/* How far `got` is from that. With a nudge, anything between the results of nudging either way is right. */
double reference_distance(const Picture *got, const Picture *picture, const GstVideoInfo *in, const GstVideoInfo *out,
                          const Recipe *recipe);

/* Whether the way is through linear light or a LUT, where the last bit may differ between back ends. */
gboolean recipe_has_light(const Recipe *recipe);

/* Whether the scaling is weighted by alpha. The same goes for that. */
gboolean recipe_weighs(const Recipe *recipe, const GstVideoInfo *in, const GstVideoInfo *out);

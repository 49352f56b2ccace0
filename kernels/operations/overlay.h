/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of overlays, for one lane. Also compiled as C. A *layer* is what all the overlays make of one pixel:
 * premultiplied R, G and B, and then alpha. */

#define LAYER 4

INLINE void add_to_layer(float *layer, GLOBAL const unsigned short *argb, float alpha_scale)
{
  float alpha = (float)argb[0] * alpha_scale;

  UNROLLED (c, 0, 3)
    layer[c] = layer[c] * (1.0F - alpha) + (float)argb[1 + c] * (1.0F / OVERLAY_WHITE) * alpha;
  layer[3] = layer[3] * (1.0F - alpha) + alpha;
}

/* Porter and Duff's "over". The layer follows the pixel's own four values. */
INLINE void LANES(lay_under_overlays)(CONSTANT UnderOverlays *picture, float *rgb)
{
  const float *layer = rgb + LAYER;

  if (layer[3] > 0.0F) {
    float alpha = LANES(at_least)(rgb[3] * picture->alpha_scale + picture->alpha_offset, LEAST_WEIGHT);
    float showing = (1.0F - layer[3]) * alpha;
    UNROLLED (c, 0, 3)
      rgb[c] = layer[c] + rgb[c] * showing;
    if (alpha < 1.0F)
      LANES(divide_by_weight)(rgb, layer[3] + showing, LARGEST_QUOTIENT);
  }
}

/* The same for the output's alpha, as a code value. */
INLINE int alpha_under_overlays(int code, int most, float layer_alpha)
{
  return code + (int)((float)(most - code) * layer_alpha + 0.5F);
}

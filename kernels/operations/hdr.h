/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of the operations for HDR. Light is counted so that the output's peak is 1. See docs/hdr.md.
 *
 * SMPTE ST 2084 (PQ) takes two powers each way, and a tone curve needs four of those. So both ways are rational
 * functions here, fitted to the standard's by weighted least squares, and so is the way to SDR. A test holds them to
 * the standards. */

/* From a PQ signal to light, where 1 is 10000 cd/m2. It is within 0.002% above 40 cd/m2, and needs to be less exact
 * below. */
INLINE FloatLanes LANES(pq_to_light)(FloatLanes v)
{
  FloatLanes v2 = v * v;
  FloatLanes above =
      (0.08863421F + v * 87.33775F) + v2 * ((8070.123F + v * 29587.203F) + v2 * (18244.187F + v * 13703.464F));
  FloatLanes below =
      (1.0F + v * 1632.4515F) + v2 * ((201524.04F - v * 38119.153F) + v2 * (v * 74371.641F - 169717.02F));
  FloatLanes root = v * above / below;

  return root * root;
}

/* The way back, for light from 0 to 1. It is within 0.00004 of the signal. */
INLINE FloatLanes LANES(light_to_pq)(FloatLanes light)
{
  FloatLanes u2 = sqrt(light), u = sqrt(u2);
  FloatLanes above = (u * 9.142617F - 0.01448972F) + u2 * (1649.1595F + u * 1452.4092F);
  FloatLanes below = (1.0F + u * 39.92231F) + u2 * (581.073F + u * 1683.4564F + u2 * 805.2555F);

  return u * above / below;
}

INLINE void LANES(decode_pq)(CONSTANT Exposure *exposure, FloatLanes *rgb)
{
  UNROLLED (c, 0, 3)
    rgb[c] = LANES(pq_to_light)(LANES(saturate)(rgb[c])) * exposure->gain;
}

INLINE void LANES(encode_pq)(CONSTANT Exposure *exposure, FloatLanes *rgb)
{
  UNROLLED (c, 0, 3)
    rgb[c] = LANES(light_to_pq)(LANES(saturate)(rgb[c] * exposure->gain));
}

/* To the signal of an SDR display, which is the light to the power of 1 / 2.4. This is within 0.00005 of that. */
INLINE void LANES(encode_bt1886)(CONSTANT Exposure *exposure, FloatLanes *rgb)
{
  UNROLLED (c, 0, 3) {
    FloatLanes u2 = sqrt(LANES(saturate)(rgb[c] * exposure->gain)), u = sqrt(u2);
    FloatLanes above = (0.01968839F + u * 3.3743645F) + u2 * (18.902319F + u * 5.9805442F);
    rgb[c] = u * above / ((1.0F + u * 14.31245F) + u2 * 12.964466F);
  }
}

/* The constants of HLG's transfer function, from ITU-R BT.2100. */
#define HLG_A 0.17883277F
#define HLG_B 0.28466892F
#define HLG_C 0.55991073F

INLINE FloatLanes LANES(luminance)(CONSTANT Hlg *hlg, const FloatLanes *rgb)
{
  return rgb[0] * hlg->luminance.at[0] + rgb[1] * hlg->luminance.at[1] + rgb[2] * hlg->luminance.at[2];
}

/* To the scene's light, and from there to a display's, which has a system gamma of 1.2. */
INLINE void LANES(decode_hlg)(CONSTANT Hlg *hlg, FloatLanes *rgb)
{
  UNROLLED (c, 0, 3) {
    FloatLanes v = LANES(saturate)(rgb[c]),
               bright = (LANES(exp_2)((v - HLG_C) * (1.0F / HLG_A / LN_2)) + HLG_B) * (1.0F / 12);
    rgb[c] = v > 0.5F ? bright : v * v * (1.0F / 3);
  }
  FloatLanes gain = LANES(power)(LANES(luminance)(hlg, rgb), 0.2F) * hlg->gain;
  UNROLLED (c, 0, 3)
    rgb[c] *= gain;
}

INLINE void LANES(encode_hlg)(CONSTANT Hlg *hlg, FloatLanes *rgb)
{
  UNROLLED (c, 0, 3)
    rgb[c] = LANES(saturate)(rgb[c] * hlg->gain);
  FloatLanes gain = LANES(power)(LANES(luminance)(hlg, rgb), -1.0F / 6);
  UNROLLED (c, 0, 3) {
    FloatLanes scene = LANES(at_most)(rgb[c] * gain, 1.0F);
    FloatLanes bright = LANES(log_2)(LANES(at_least)(scene * 12.0F - HLG_B, 0.5F)) * (HLG_A * LN_2) + HLG_C;
    rgb[c] = scene > 1.0F / 12 ? bright : sqrt(scene * 3.0F);
  }
}

/* The curve of ITU-R BT.2390, on the largest of R, G and B. All three get its gain, which keeps the hue. */
INLINE void LANES(apply_tone_curve)(CONSTANT ToneCurve *curve, FloatLanes *rgb)
{
  FloatLanes largest = rgb[0] > rgb[1] ? rgb[0] : rgb[1];

  largest = LANES(at_least)(largest > rgb[2] ? largest : rgb[2], 1e-10F) * curve->to_pq_light;
  FloatLanes signal = LANES(light_to_pq)(LANES(at_most)(largest, curve->source_light));

  FloatLanes to_peak = curve->source_peak - signal;
  FloatLanes mapped = curve->output_peak - to_peak * to_peak * (curve->square + to_peak * curve->cube);
  /* Below the knee this can be anything, and is not used. */
  FloatLanes gain = LANES(pq_to_light)(mapped) / largest;
  UNROLLED (c, 0, 3)
    rgb[c] *= signal > curve->knee ? gain : (FloatLanes)1.0F;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "hdr.h"

#include <math.h>

#define PQ GST_VIDEO_TRANSFER_SMPTE2084
#define HLG GST_VIDEO_TRANSFER_ARIB_STD_B67

static const double m1 = 2610 / 16384.0, m2 = 2523 / 32.0, c1 = 3424 / 4096.0, c2 = 2413 / 128.0, c3 = 2392 / 128.0;
static const double hlg_a = 0.17883277, hlg_b = 0.28466892, hlg_c = 0.55991073;

/* From the chromaticities of BT.709 and BT.2020. Report ITU-R BT.2407 has them to four places. */
const double bt2020_to_bt709[3][3] = {
    {1.6604910, -0.5876411, -0.0728499}, {-0.1245505, 1.1328999, -0.0083494}, {-0.0181508, -0.1005789, 1.1187297}};
const double bt709_to_bt2020[3][3] = {
    {0.6274039, 0.3292830, 0.0433131}, {0.0690973, 0.9195404, 0.0113623}, {0.0163914, 0.0880133, 0.8955953}};

double pq_of(double light)
{
  double p = pow(light / 10000, m1);

  return pow((c1 + c2 * p) / (1 + c3 * p), m2);
}

double light_of_pq(double signal)
{
  double p = pow(signal, 1 / m2);

  return 10000 * pow(MAX(p - c1, 0) / (c2 - c3 * p), 1 / m1);
}

static double peak_of(const GstVideoInfo *info, double white)
{
  return info->colorimetry.transfer == PQ ? 10000 : info->colorimetry.transfer == HLG ? 1000 : white;
}

static double sdr_gamma(const GstVideoInfo *info)
{
  return info->colorimetry.transfer == GST_VIDEO_TRANSFER_GAMMA10 ? 1 : 2.4;
}

static double luminance(const double v[3])
{
  return 0.2627 * v[0] + 0.6780 * v[1] + 0.0593 * v[2];
}

void hdr_to_light(const GstVideoInfo *in, double white, double v[3])
{
  for (int c = 0; c < 3; c++) {
    double signal = CLAMP(v[c], 0, 1);
    if (in->colorimetry.transfer == HLG)
      v[c] = signal <= 0.5 ? signal * signal / 3 : (exp((signal - hlg_c) / hlg_a) + hlg_b) / 12;
    else
      v[c] = in->colorimetry.transfer == PQ ? light_of_pq(signal) : white * pow(signal, sdr_gamma(in));
  }
  double gain = in->colorimetry.transfer == HLG ? 1000 * pow(luminance(v), 0.2) : 1;
  for (int c = 0; c < 3; c++)
    v[c] *= gain;
}

void hdr_nudge(double share, double v[3])
{
  double largest = fmax(v[0], fmax(v[1], v[2]));

  for (int c = 0; c < 3; c++)
    v[c] += v[c] < largest / 100 ? share * largest : 0;
}

void hdr_tone_curve(const GstVideoInfo *in, const GstVideoInfo *out, double peak, double white, double v[3])
{
  double from = in->colorimetry.transfer == PQ || in->colorimetry.transfer == HLG ? peak : white,
         largest = fmax(v[0], fmax(v[1], v[2]));

  if (from <= peak_of(out, white) || largest <= 0)
    return;
  double e = MIN(pq_of(largest) / pq_of(from), 1), top = pq_of(peak_of(out, white)) / pq_of(from),
         knee = MAX(2 * top - 1, 0);
  double t = (e - knee) / (1 - knee), t2 = t * t, t3 = t2 * t;
  if (e >= knee)
    e = (2 * t3 - 3 * t2 + 1) * knee + (t3 - 2 * t2 + t) * (1 - knee) + (3 * t2 - 2 * t3) * top;
  for (int c = 0; c < 3; c++)
    v[c] *= light_of_pq(e * pq_of(from)) / largest;
}

void hdr_from_light(const GstVideoInfo *out, double white, double v[3])
{
  for (int c = 0; c < 3; c++)
    v[c] = CLAMP(v[c], 0, peak_of(out, white));
  double y = luminance(v);
  for (int c = 0; c < 3; c++) {
    double scene = y > 0 ? MIN(v[c] / 1000 * pow(y / 1000, -1 / 6.0), 1) : 0;
    if (out->colorimetry.transfer == HLG)
      v[c] = scene <= 1 / 12.0 ? sqrt(3 * scene) : hlg_a * log(12 * scene - hlg_b) + hlg_c;
    else
      v[c] = out->colorimetry.transfer == PQ ? pq_of(v[c]) : pow(v[c] / white, 1 / sdr_gamma(out));
  }
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The reference's tone mapping: the formulas of docs/hdr.md as they stand there, in doubles. Light is in cd/m2. */
#pragma once

#include <gst/video/video.h>

extern const double bt2020_to_bt709[3][3], bt709_to_bt2020[3][3];

double pq_of(double light);
double light_of_pq(double signal);

/* In place, from R'G'B' and to it. `peak` is that of HDR input, and `white` is SDR's. */
void hdr_to_light(const GstVideoInfo *in, double white, double v[3]);
void hdr_tone_curve(const GstVideoInfo *in, const GstVideoInfo *out, double peak, double white, double v[3]);
void hdr_from_light(const GstVideoInfo *out, double white, double v[3]);

/* Adds a `share` of the largest channel to each that is under a hundredth of it, and so sensitive. */
void hdr_nudge(double share, double v[3]);

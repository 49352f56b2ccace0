/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The reference's levels, gains, matrix, LUTs and balance, as docs/cameras.md has them. */
#pragma once

#include <gst/video/video.h>

/* A LUT whose entries follow from a formula. A size of 0 leaves that table out. */
typedef struct {
  int curves, cube;
  double least[3], most[3]; /* the first table's domain; all zero is 0 to 1 */
} Lut;

/* All zero changes nothing. */
typedef struct {
  int black, white; /* 0 leaves that level to the caps */
  double gains[3], matrix[9];
  Lut lut;
  double brightness, more_contrast, hue, more_saturation;
} Grading;

static inline gboolean grading_has_lut(const Grading *grading)
{
  return grading && (grading->lut.curves || grading->lut.cube);
}

/* On R'G'B'. `black` and `white` are the input's code values for 0 and 1. */
void grading_correct(const Grading *grading, double black, double white, double v[3]);
void lut_look_up(const Lut *lut, double v[3]);

/* On Y'CbCr. */
void grading_balance(const Grading *grading, double v[3]);

/* The text of its .cube file. */
char *lut_text(const Lut *lut);

/* Writes that to a new temporary file, and returns its path. */
char *lut_save(const Lut *lut);

/* Sets the properties of an element that has started, and so reads a LUT at once. */
void grading_apply(const Grading *grading, GstElement *element);

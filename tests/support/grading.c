/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "grading.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

static gboolean has_matrix(const Grading *grading)
{
  return grading->matrix[0] != 0;
}

void grading_correct(const Grading *grading, double black, double white, double v[3])
{
  double low = grading->black ? grading->black : black, high = grading->white ? grading->white : white, gained[3];

  for (int c = 0; c < 3; c++)
    v[c] = gained[c] =
        (black + v[c] * (white - black) - low) / (high - low) * (grading->gains[0] != 0 ? grading->gains[c] : 1);
  for (gsize c = 0; has_matrix(grading) && c < 3; c++)
    v[c] = grading->matrix[3 * c] * gained[0] + grading->matrix[3 * c + 1] * gained[1] +
           grading->matrix[3 * c + 2] * gained[2];
}

void grading_balance(const Grading *grading, double v[3])
{
  double length = hypot(v[1], v[2]) * (1 + grading->more_saturation), angle = atan2(v[2], v[1]) - G_PI * grading->hue;

  v[0] = v[0] * (1 + grading->more_contrast) + grading->brightness * 255 / 219;
  v[1] = length * cos(angle);
  v[2] = length * sin(angle);
}

static double curve_entry(const Lut *lut, int index, int c)
{
  return pow(index / (lut->curves - 1.0), 0.9 + 0.4 * c) * 1.05 - 0.02;
}

/* The products make each way of interpolating give another result. Some entries lie beyond 0 and 1. */
static double cube_entry(const Lut *lut, const int at[3], int c)
{
  double own = at[c] / (lut->cube - 1.0), next = at[(c + 1) % 3] / (lut->cube - 1.0),
         last = at[(c + 2) % 3] / (lut->cube - 1.0);

  return (0.8 - 0.1 * c) * own + 0.35 * next * sin(4 * last + c) + 0.2 * own * next * last + 0.03;
}

/* Returns the cell that `value` lies in, and leaves its place in that. */
static int find_cell(const Lut *lut, gboolean is_first, int size, int c, double *value)
{
  double share = is_first && lut->most[0] != 0 ? (*value - lut->least[c]) / (lut->most[c] - lut->least[c]) : *value;
  double place = CLAMP(share, 0, 1) * (size - 1);
  int cell = MIN((int)place, size - 2);

  *value = place - cell;
  return cell;
}

/* Walks from the cell's first corner to its last, along the axes in the order of the pixel's places on them. */
static void look_up_in_cube(const Lut *lut, double v[3])
{
  double places[3];
  int at[3];

  memcpy(places, v, sizeof places);
  for (int c = 0; c < 3; c++)
    at[c] = find_cell(lut, !lut->curves, lut->cube, c, &places[c]);
  for (int c = 0; c < 3; c++)
    v[c] = cube_entry(lut, at, c);
  for (int step = 0; step < 3; step++) {
    int axis = places[0] >= fmax(places[1], places[2]) ? 0 : places[1] >= places[2] ? 1 : 2, from[3];
    memcpy(from, at, sizeof from);
    at[axis]++;
    for (int c = 0; c < 3; c++)
      v[c] += places[axis] * (cube_entry(lut, at, c) - cube_entry(lut, from, c));
    places[axis] = -1;
  }
}

void lut_look_up(const Lut *lut, double v[3])
{
  for (int c = 0; lut->curves && c < 3; c++) {
    int cell = find_cell(lut, TRUE, lut->curves, c, &v[c]);
    v[c] = (1 - v[c]) * curve_entry(lut, cell, c) + v[c] * curve_entry(lut, cell + 1, c);
  }
  if (lut->cube)
    look_up_in_cube(lut, v);
}

static void print_three(GString *text, const char *start, const double v[3])
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append(text, start);
  for (int c = 0; c < 3; c++)
    g_string_append_printf(text, "%s%c", g_ascii_formatd(number, sizeof number, "%.8f", v[c]), c < 2 ? ' ' : '\n');
}

char *lut_text(const Lut *lut)
{
  GString *text = g_string_new("TITLE \"A test\"\n");
  int side = lut->cube;

  if (lut->curves)
    g_string_append_printf(text, "LUT_1D_SIZE %d\n", lut->curves);
  if (side)
    g_string_append_printf(text, "LUT_3D_SIZE %d\n", side);
  if (lut->most[0] != 0) {
    print_three(text, "DOMAIN_MIN ", lut->least);
    print_three(text, "DOMAIN_MAX ", lut->most);
  }
  for (int i = 0; i < lut->curves; i++)
    print_three(text, "", (double[]){curve_entry(lut, i, 0), curve_entry(lut, i, 1), curve_entry(lut, i, 2)});
  for (int i = 0; i < side * side * side; i++) {
    const int at[] = {i % side, i / side % side, i / side / side};
    print_three(text, "", (double[]){cube_entry(lut, at, 0), cube_entry(lut, at, 1), cube_entry(lut, at, 2)});
  }
  return g_string_free(text, FALSE);
}

char *lut_save(const Lut *lut)
{
  g_autofree char *text = lut_text(lut);
  char *path = NULL;

  if (!g_close(g_file_open_tmp("clcsc-XXXXXX.cube", &path, NULL), NULL) || !g_file_set_contents(path, text, -1, NULL))
    g_error("cannot save a LUT");
  return path;
}

static void set_list(GstElement *element, const char *property, const double *numbers, guint count)
{
  g_auto(GValue) list = G_VALUE_INIT;

  gst_value_array_init(&list, count);
  for (guint i = 0; i < count; i++) {
    GValue item = G_VALUE_INIT;
    g_value_set_double(g_value_init(&item, G_TYPE_DOUBLE), numbers[i]);
    gst_value_array_append_and_take_value(&list, &item);
  }
  g_object_set_property(G_OBJECT(element), property, &list);
}

void grading_apply(const Grading *grading, GstElement *element)
{
  g_autofree char *path = grading_has_lut(grading) ? lut_save(&grading->lut) : NULL;

  g_object_set(element, "black-level", grading->black ? grading->black : -1, "white-level",
               grading->white ? grading->white : -1, "lut-file", path, "brightness", grading->brightness, "contrast",
               1 + grading->more_contrast, "hue", grading->hue, "saturation", 1 + grading->more_saturation, NULL);
  set_list(element, "white-balance", grading->gains, grading->gains[0] != 0 ? 3 : 0);
  set_list(element, "color-matrix", grading->matrix, has_matrix(grading) ? 9 : 0);
  if (path)
    g_remove(path);
}

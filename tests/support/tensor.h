/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads clcsctensor's output as docs/tensors.md describes it, with no code of the plugin's. */
#pragma once

#include "reference.h"

/* In 8-bit code values: how far a float32 may be from the reference. */
#define FLOAT_TOLERANCE (255.0 / 4096)

/* The strings are the properties' values. NULL is the default. */
typedef struct {
  int width, height;
  const char *layout, *channels, *type;
  gboolean is_normalised; /* with ImageNet's mean and std, or the first of each for grey */
} Shape;

/* As they are typed in a launch line. */
char *shape_properties(const Shape *shape);
gsize shape_slot_bytes(const Shape *shape);

/* One slot as R, G and B from 0 to 255, with the normalisation undone. Grey is in all three. */
Picture *tensor_read(GstBuffer *tensor, const Shape *shape, int slot);

/* What one of the meta's `pictures` says. */
typedef struct {
  GstVideoRectangle source, target;
  int direction, id;
} Placement;

int tensor_count_pictures(GstBuffer *tensor);
Placement tensor_placement(GstBuffer *tensor, int slot);

/* How far a slot is from the reference, beyond what its type's own rounding explains. The recipe's rectangles and
 * direction are taken from the meta. */
double tensor_distance(GstBuffer *tensor, const Shape *shape, int slot, const Picture *input, const GstVideoInfo *in,
                       const Recipe *recipe);

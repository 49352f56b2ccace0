/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* clcsctensor in a rig. */
#pragma once

#include "rig.h"
#include "tensor.h"

/* Takes the input's caps. Downstream takes `taken`, or with NULL any tensor. */
void rig_set_tensor_caps(Rig *rig, GstCaps *in, const char *taken);

enum { FIRST_ID = 100 };

/* Returns the frame. The boxes' ids count from FIRST_ID. */
GstBuffer *frame_mark(GstBuffer *frame, const GstVideoRectangle *boxes, int count);

/* Tensors of noise, checked value by value. */
typedef struct {
  const char *properties; /* beside those of the shape and the recipe's direction, border and method */
  const char *in;
  int width, height;
  Shape shape;
  Recipe recipe;
  int n_objects; /* 0 is the whole frame; otherwise, boxes of all sizes in one batch that has a slot to spare */
  Storage storage;
  guint32 seed;
} TensorCase;

/* The back end in C must give the same bits, unless there is linear light or weighted scaling. */
void check_tensor_case(const TensorCase *c);

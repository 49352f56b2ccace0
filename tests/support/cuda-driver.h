/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a test steers the stand-in for NVIDIA's CUDA driver, which exports this as `cuda_stand_in`. */
#pragma once

#include <glib.h>

enum { CUDA_STAND_IN_CARDS = 2 };

/* Each byte of a card's UUID. */
#define CUDA_STAND_IN_UUID_BYTE(card) ((card) + 1)

typedef struct {
  gboolean has_no_card;
  gint calls, fail_at; /* of the functions that make exportable memory, or copy on the device; counted from 1 */
  gint live_objects;
} CudaStandIn;

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a device has made of something that several jobs read, so that it is uploaded only once. */
#pragma once

#include <glib.h>

/* Starts zeroed. */
typedef struct {
  gpointer data; /* NULL until there is a copy */
  GDestroyNotify release;
} GstClcscOnDevice;

static inline void gst_clcsc_on_device_clear(GstClcscOnDevice *copy)
{
  g_clear_pointer(&copy->data, copy->release);
}

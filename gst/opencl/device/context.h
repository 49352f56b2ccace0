/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An open device. Elements that choose the same device share one context, and its programs. Thread-safe. */
#pragma once

#include "image/image.h"
#include "quirks.h"

typedef struct {
  const GstClcscDevice *device;
  GstClcscQuirks quirks;
  cl_context handle;
  gint64 time_limit;    /* for one frame or one build, in microseconds */
  guint64 pinned_limit; /* for the whole process, in bytes */
  gint hung;            /* atomic: something ran past the time limit, so nothing waits for this context again */

  GMutex programs_lock;
  GCond programs_changed;
  GHashTable *programs;   /* from a prelude to a self-tested cl_program, or to NULL while one is being made */
  guint builds;           /* the threads that are making or storing one */
  gint64 builds_deadline; /* the latest of theirs */

  /* The importers', under their lock. */
  gconstpointer last_stream; /* which sent the latest frame */
  gint64 shared_until;       /* more than one stream has been sending frames */
  GSList *exclusive_imports; /* those that have a buffer, which no other may overlap */

  /* Private. */
  GPtrArray *devices;
  gboolean as_discrete;
  guint references;
} GstClcscContext;

GstClcscContext *gst_clcsc_context_open(const GstClcscChoice *choice, GError **error);
GstClcscContext *gst_clcsc_context_ref(GstClcscContext *context);
void gst_clcsc_context_unref(GstClcscContext *context);

/* Stops handing out a context that has failed, so that the next element opens the device afresh. */
void gst_clcsc_context_retire(GstClcscContext *context);

cl_command_queue gst_clcsc_context_new_queue(GstClcscContext *context, GError **error);
cl_mem gst_clcsc_context_new_buffer(GstClcscContext *context, cl_mem_flags flags, gsize size, void *host,
                                    GError **error);

/* Fails with GST_CLCSC_ERROR_UNSUPPORTED if an image is more than the device can allocate. */
gboolean gst_clcsc_context_check_size(const GstClcscContext *context, const GstClcscImage *image, GError **error);

/* Device memory that grows on demand. Starts zeroed. */
typedef struct {
  cl_mem handle;
  gsize size;
} GstClcscDeviceBuffer;

gboolean gst_clcsc_device_buffer_reserve(GstClcscDeviceBuffer *buffer, GstClcscContext *context, gsize size,
                                         GError **error);

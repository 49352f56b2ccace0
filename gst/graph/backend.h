/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a device offers the engine: a way to run the kernels' passes of a graph on jobs.
 *
 * One thread at a time. Jobs may be waited for in any order. A failure, other than
 * GST_CLCSC_ERROR_UNSUPPORTED or GST_CLCSC_ERROR_BUFFER, is final: after it the back end is only waited for, reset and
 * freed.
 */
#pragma once

#include "image/cuda.h"
#include "job.h"

/* Programs that have become ready, by where they came from. */
typedef struct {
  guint compiled, cached;
} GstClcscNewPrograms;

/* Told on any thread that someone has mapped a frame in resident memory: the bytes that were downloaded for that, or
 * why the frame is lost. */
typedef void (*GstClcscDownloadNotify)(GstObject *owner, gsize bytes, const GError *loss);

typedef struct GstClcscBackend GstClcscBackend;

struct GstClcscBackend {
  /* Opens the device, unless it is open. */
  gboolean (*open)(GstClcscBackend *backend, GError **error);

  /* Does that, and starts getting ready for the jobs to come, which have `graph`. Earlier jobs may be in flight. */
  gboolean (*prepare)(GstClcscBackend *backend, const GstClcscGraph *graph, GError **error);

  /* Waits for the end of that, and adds to `programs`. */
  gboolean (*ready)(GstClcscBackend *backend, GstClcscNewPrograms *programs, GError **error);

  /* Whether `ready`, or a job, might have to wait for a compiler. */
  gboolean (*is_building)(GstClcscBackend *backend);

  /* Starts on a job, and maps its frames if it has to. That sets the job's slot, and `wait` must follow. */
  gboolean (*submit)(GstClcscBackend *backend, GstClcscJob *job, GError **error);
  gboolean (*wait)(GstClcscBackend *backend, GstClcscJob *job, GError **error);

  /* For a job whose output waits by itself. If the device fails before `wait` has returned, that output is made again
   * in C, by whichever thread finds out. The job must stay where it is until then, and untouched. */
  void (*allow_remake)(GstClcscJob *job);

  /* Frees the memory that jobs have used. None may be in flight. It comes before `free`. */
  void (*reset)(GstClcscBackend *backend);
  void (*free)(GstClcscBackend *backend);

  /* As `stats` gives them. All but the name may be NULL, and are final once they are set. */
  const char *name, *platform, *device;
  gsize *pinned_bytes; /* atomic */

  GstClcscUuid card; /* the one to prefer; for the engine to set before the device is opened */

  /* These are set when it opens its device. */
  GstAllocator *allocator;          /* the best of the host's memory for its frames */
  GstAllocator *resident_allocator; /* memory that stays on the device */
  gboolean has_own_memory;          /* otherwise the device shares the host's */
  gboolean is_processor;            /* the same that the back end in C runs on */
};

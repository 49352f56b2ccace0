/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What every back end offers the engine: a way to run plans on jobs.
 *
 * One thread at a time. Jobs are waited for in the order that they were submitted. A device's failure, other than
 * GST_CLCSC_ERROR_UNSUPPORTED, is final: after it the back end is only waited for, reset and freed. The back ends on
 * the CPU are given a job only when it is to be finished.
 */
#pragma once

#include "job.h"
#include "plan.h"

/* Where the code for a plan came from, when that is news. */
typedef enum { GST_CLCSC_CODE_AT_HAND, GST_CLCSC_CODE_COMPILED, GST_CLCSC_CODE_CACHED } GstClcscCodeOrigin;

typedef struct GstClcscBackend GstClcscBackend;

struct GstClcscBackend {
  /* Starts getting ready for `plan`, which stays valid until the next reset. */
  gboolean (*prepare)(GstClcscBackend *backend, const GstClcscPlan *plan, GError **error);

  /* Waits for the end of that. NULL if there is nothing to wait for. */
  gboolean (*ready)(GstClcscBackend *backend, GstClcscCodeOrigin *origin, GError **error);

  /* Whether `ready`, or a job, might have to wait for a compiler. Only a device is asked. */
  gboolean (*is_building)(GstClcscBackend *backend);

  /* Takes a plan with other options for the jobs to come, if that needs no preparing. Only a device is asked. */
  gboolean (*adjust)(GstClcscBackend *backend, const GstClcscPlan *plan);

  /* Starts on a job, whose frames are mapped. If that sets the job's slot, `wait` must follow; otherwise it is done. */
  gboolean (*submit)(GstClcscBackend *backend, GstClcscJob *job, GError **error);
  gboolean (*wait)(GstClcscBackend *backend, GstClcscJob *job, GError **error);

  /* Forgets the plan, if there is one. No job may be in flight. It comes before each `prepare`, and before `free`. */
  void (*reset)(GstClcscBackend *backend);
  void (*free)(GstClcscBackend *backend);

  /* Opens the device ahead of `prepare`, unless it is open. Only a device is asked. */
  gboolean (*open)(GstClcscBackend *backend, GError **error);

  /* As `stats` gives them. All but the name may be NULL, and are final once they are set. */
  const char *name, *platform, *device;
  gsize *pinned_bytes; /* atomic */

  GstAllocator *allocator; /* the best memory for its frames; NULL until it has opened its device */
};

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the parts of the faulty driver share. */
#pragma once

#include "faulty.h"
#include <dlfcn.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))
#define EXPORTED __attribute__((visibility("default")))
#define INJECTED_ERROR CL_OUT_OF_RESOURCES

/* Counts a call of the enclosing function, and says whether it is to fail. */
#define FAILS() faulty_enter(__func__, FALSE)
gboolean faulty_enter(const char *function, gboolean pins);

void faulty_report_misuse(const char *what);
cl_device_id faulty_real_device(cl_device_id device);

typedef struct {
  gsize size;
  const guint8 *host; /* if it lies around the caller's memory */
  guint retains;      /* references beside the first */
  gboolean is_buffer, is_external, mapped, handed_over, is_output;
  gint acquisitions;    /* of an external buffer, less its releases */
  cl_mem arguments[16]; /* of a kernel */
} Tracked;

/* `object` may be NULL. Returns it. */
void *faulty_track(void *object, Tracked state);
void faulty_untrack(void *object);

/* A copy of what is known about a live object, and a way to change it. */
Tracked faulty_state(void *object);
void faulty_update(void *object, Tracked state);

void faulty_count_acquisition(cl_mem buffer, gint change);

/* The faulty driver's own version of a function for external memory, or NULL for any other name. */
void *faulty_external_function(cl_platform_id platform, const char *name);

/* The open pose's habits. These return FALSE where its driver would refuse. */
gboolean habits_allow_buffer(cl_mem_flags flags, gsize size, const void *host);
gboolean habits_allow_transfer(cl_mem buffer, const void *host, cl_uint n_waits, const cl_event *waits);
void habits_note_map(cl_mem buffer, cl_map_flags flags);
void habits_note_kernel_argument(cl_mem buffer);
void habits_note_queue(gboolean throttled);

/* The options that the real driver is to get. */
char *habits_filter_options(const char *options);

/* Ends a function that was to make an object. */
static inline void *faulty_refuse(cl_int *result)
{
  if (result)
    *result = INJECTED_ERROR;
  return NULL;
}

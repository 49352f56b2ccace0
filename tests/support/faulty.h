/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An OpenCL driver that misbehaves on demand. The test program defines the OpenCL functions itself, so the plugin calls
 * these, and they call the real loader. With no fault set they only keep watch, for what real drivers forgive. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <glib.h>

typedef struct {
  const char *function; /* only calls of this one are counted; NULL counts all */
  guint fail_at;        /* this call fails, counted from 1; 0 is none */
  gboolean stays_lost;  /* and so does every call after it */
  gboolean events_fail; /* commands end with an error status */
  gboolean writes_nothing;
  gboolean refuses_binaries;
  gboolean hangs;             /* no command starts until this is unset; maps are held only if `function` names them */
  guint delay_ms;             /* before each command */
  gboolean refuses_pinning;   /* only buffers in host memory are counted */
  gboolean registering_hangs; /* buffers around the caller's memory are not made until this is unset */
  gboolean building_hangs;    /* no program is built until this is unset */
} Faults;

/* Replaces the faults, and counts from zero. */
void faulty_set(Faults faults);
Faults faulty_current(void);
guint faulty_calls_counted(void);

/* What a real driver does behind the application's back. Costs are noted for faulty_waste(). All zero does nothing. */
typedef struct {
  gsize import_alignment;        /* it copies a buffer around memory whose address or size does not divide by this */
  gboolean copies_imports;       /* it copies every such buffer */
  gboolean ignores_imports;      /* its transfers gain nothing from such a buffer */
  gboolean copies_handovers;     /* it copies in a transfer between such a buffer and its own memory */
  gboolean needs_handovers;      /* it is a misuse to give a kernel such a buffer without that transfer */
  gboolean maps_imports;         /* a map for writing serves as that transfer; otherwise to map one is a misuse */
  gboolean minds_overlaps;       /* it is a misuse for two such buffers to overlap */
  gboolean stages_unchained;     /* it copies in a handover that waits for no event */
  gboolean maps_through_copies;  /* a mapped buffer is no faster than ordinary memory */
  gboolean refuses_device_pages; /* it fails to import, or to transfer, what faulty_mark_device_pages() was given */
  gboolean spins;                /* on a queue without CL_QUEUE_THROTTLE_LOW_KHR */
  gboolean takes_o2;             /* as a build option, which the real driver is then spared */
  gboolean takes_register_cap;   /* the same for NVIDIA's option */
} Habits;

/* A made-up device, played by the real one. Devices with one platform name share a platform. */
typedef struct {
  const char *platform;
  const char *name; /* NULL for a platform without devices */
  cl_device_type type;
  gboolean shares_memory;
  guint8 uuid_byte;                              /* all of its UUID's */
  const char *platform_version, *driver_version; /* NULL is the real one */
  guint64 max_allocation;                        /* 0 is the real one */
  const char *extensions;                        /* NULL is the real ones */
  Habits habits;
  const char *version, *c_version, *profile; /* the device's; NULL is the real one. An empty c_version is no compiler */
} Pose;

/* The array must stay valid. NULL shows the real platforms again. */
void faulty_pose(const Pose *poses, guint count);

/* The pose for which the last context was made. */
const Pose *faulty_opened_pose(void);

/* Calls of a function, or of all for NULL, since the process began. */
guint faulty_calls(const char *function);

guint faulty_live_objects(void);
guint faulty_live_buffers(void);
gsize faulty_live_buffer_bytes(void);

/* Buffers around the caller's memory that cover `address`, or that overlap a range. */
guint faulty_buffers_around(const void *address);
guint faulty_buffers_over(const void *start, gsize size);

/* The bytes that have been enqueued for upload. */
gsize faulty_uploaded_bytes(void);

/* Commands that a delay or a hang is holding back. */
guint faulty_commands_held(void);

/* Memory that stands for a mapping of a device's, such as a VA surface, for the rest of the process. */
void faulty_mark_device_pages(const void *start, gsize size);

/* Whether the last program was built with this option. */
gboolean faulty_built_with(const char *option);

/* The first thing that a pose's habits made costly, or NULL. */
const char *faulty_waste(void);

/* The first misuse of OpenCL that was seen, or NULL. */
const char *faulty_misuse(void);

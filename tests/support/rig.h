/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One element in a GstHarness, with a bus, and checks of its output against the reference. */
#pragma once

#include "reference.h"
#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>

#define KERNELS "clcsc fallback=false"
#define SCALING_KERNELS "clcscscale fallback=false"
#define BAYER_KERNELS "clcscbayer fallback=false"
#define TENSOR_KERNELS "clcsctensor fallback=false"

typedef struct {
  GstHarness *harness;
  GstElement *element;
  GstPad *output; /* the element's source pad */
  GstBus *bus;
  GPtrArray *messages;
  GstVideoInfo in, out;
} Rig;

/* FALSE under CLCSC_TEST_WITHOUT_DEVICE, which hides the drivers and lets every rig fall back. */
gboolean suite_has_device(void);

/* Its stream is not live, so it waits for the kernels. */
Rig *rig_new(const char *launch);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* Unless it `has_device`, the element may fall back. */
Rig *rig_new_full(const char *launch, gboolean has_device);

/* The next element to look for a device finds none. The second takes what the first returns. */
GStrv begin_without_device(void);
void end_without_device(GStrv environment);

/* Takes the caps. */
void rig_set_caps(Rig *rig, GstCaps *in, GstCaps *out);

/* Sends a gap, after which clcscscale no longer waits for tags before it sets its caps. */
void end_tags(GstHarness *harness);

/* A rig with caps of one size; the formats are as for make_caps(). */
Rig *rig_start(const char *launch, const char *in, const char *out, int width, int height);

/* The same, small, from BGRx to NV12. */
Rig *rig_start_small(const char *launch);

/* Makes downstream offer a pool of frames that are stored so. Call it before setting caps. */
void rig_offer_pool(Rig *rig, const Storage *storage, guint most);

/* The answer to upstream's allocation query, and the active pool from it. */
GstQuery *rig_query_allocation(Rig *rig);
GstBufferPool *rig_proposed_pool(Rig *rig);
GstBuffer *pool_acquire(GstBufferPool *pool);

/* Frame `number` is noise from that seed, with a timestamp to match. */
GstBuffer *rig_frame(Rig *rig, guint number);
GstBuffer *rig_draw(Rig *rig, GstBuffer *buffer, guint number);
void rig_push_frames(Rig *rig, guint first, guint count);
void rig_expect_frames(Rig *rig, guint first, guint count);

/* Whether `output` is frame `number`, converted exactly, or as videoconvert would. */
gboolean rig_is_frame(Rig *rig, GstBuffer *output, guint number);
gboolean rig_is_videoconvert_frame(Rig *rig, GstBuffer *output, guint number);

/* For frames too large for the reference. From BGRA to RGBA, each byte of a grey one comes out as it went in. */
GstBuffer *rig_grey_frame(Rig *rig, guint number);
void rig_expect_same(Rig *rig, GstBuffer *input);

/* Takes `input`, and returns the picture that comes out. */
Picture *rig_convert(Rig *rig, GstBuffer *input);

void rig_drain(Rig *rig);
void rig_flush(Rig *rig);

GstVideoInfo pad_info(GstPad *pad);
guint64 element_count(GstElement *element, const char *field);
gboolean element_says(GstElement *element, const char *field, const char *value);

/* Those that were compiled, and those that came from the cache. */
guint64 rig_count_programs(Rig *rig);

/* The value goes from `first` at frame 0 to `last` at frame 8. */
void element_control(GstElement *element, const char *property, double first, double last);

/* The messages of a type so far. */
guint rig_messages(Rig *rig, GstMessageType type);

/* Asserts that there was exactly one warning or error, of this type, and that it contains `text`. */
void rig_expect_complaint(Rig *rig, GstMessageType type, const char *text);

/* The same for an error, beside any warnings: GStreamer adds its own when negotiation fails. */
void rig_expect_error(Rig *rig, const char *text);

/* A conversion of noise, checked sample by sample and guard byte by guard byte. */
typedef struct {
  const char *launch; /* NULL is KERNELS */
  const char *in, *out;
  int width, height;
  int out_width, out_height; /* 0 is the input's */
  const char *more_caps;
  Storage in_storage, out_storage;
  Recipe recipe;
  double tolerance;             /* 0 is TOLERANCE */
  gboolean crops_by_properties; /* and not by a meta */
  guint32 seed;
  gboolean has_overlays; /* in its input's caps */
} Case;

/* Returns the caps, with the feature for overlays. */
GstCaps *with_overlays(GstCaps *caps);

/* The steps of a case. The last takes `input`. */
Rig *start_case(const Case *c, gboolean has_device);
GstBuffer *case_frame(Rig *rig, const Case *c, const Picture *picture);
Picture *convert_case(Rig *rig, const Case *c, GstBuffer *input);

/* The back end in C must give the same bits, unless there is linear light or weighted scaling. */
void check_case(const Case *c);

/* Those of the running GStreamer that have a layout, or else the others. */
GPtrArray *format_names(gboolean native);

Storage random_storage(GRand *random);
GstVideoRectangle random_crop(GRand *random, int width, int height, int least_height);
const char *random_site(GRand *random);
#define RANDOM_ITEM(random, array) (array)[g_rand_int_range(random, 0, G_N_ELEMENTS(array))]

/* A file of the source tree. */
char *read_source_file(const char *path);

/* The limit for one test. It is long, because a busy machine may have to compile kernels in it. */
enum { TEST_SECONDS = 600 };

/* Polls until `condition` holds. It gives up in time to say what it waited for. */
#define AWAIT(condition)                                                                                               \
  for (gint64 deadline = g_get_monotonic_time() + TEST_SECONDS / 2 * G_TIME_SPAN_SECOND; !(condition); g_usleep(500))  \
  fail_unless(g_get_monotonic_time() < deadline, "never happened: %s", #condition)

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each suite is a file that adds its tests to a case. */
#pragma once

#include "support/faulty.h"
#include "support/overlap.h"
#include "support/rig.h"

// clang-format off
#define SUITES(X) \
  X(adjusting) X(alpha) X(applications) X(banding) X(bayer) X(blending) X(buffers) X(cache) X(colorimetry) \
  X(compilers) X(copy) X(cube_file) X(cuda) X(deferring) X(deinterlacing) X(demosaicing) X(descriptors) X(devices) \
  X(faults) X(fields) X(flow) X(formats) X(fresh) X(gamuts) X(geometry) X(grading) X(graph) X(hdr) X(history) X(hold) \
  X(lifetime) X(listing) X(live) X(loops) X(memory) X(memory_caps) X(monkey) X(negotiation) X(neighbours) X(nvidia) \
  X(objects) X(options) X(overlays) X(pictures) X(pipelines) X(programs) X(races) X(recycling) X(resident) \
  X(resources) X(routes) X(scaling) X(self_test) X(sizes) X(source) X(streams) X(tensor_caps) X(tensors) X(threads) \
  X(tracer) X(turning) X(turns)
// clang-format on

#define DECLARE_SUITE(name) void add_##name##_tests(TCase *tests);
SUITES(DECLARE_SUITE)

/* An element that stays open keeps the programs of the others that come and go. */
#define KEEP_DEVICE_OPEN g_autoptr(Rig) keeper G_GNUC_UNUSED = rig_start_small(KERNELS)

/* Whether frames are transferred, rather than converted in place, with the present device and profile. */
gboolean device_transfers(void);

/* Makes the rest of this test run as on a discrete GPU. */
void act_discrete(void);

/* Makes the rest of this test run as on a machine with no device. */
void hide_devices(void);

/* Points the kernel cache at an empty folder, which is removed after the test. */
const char *use_empty_cache(void);

/* A folder of this test's own. */
const char *scratch_folder(void);

/* Runs a command line with further "NAME=value" settings, and returns all that it printed. */
char *run_command(const char *command_line, const char *const *settings, gboolean *succeeded);

/* Encodes into the file `clip` in the scratch folder. Another process does it, because some encoders leak. */
void record_clip(const char *source, const char *encoder);

/* Awaiting the end of a pipeline asserts EOS without errors or warnings. */
GstElement *pipeline_new(const char *format, ...) G_GNUC_PRINTF(1, 2);
void pipeline_await_end(GstElement *pipeline);
void pipeline_free(GstElement *pipeline);

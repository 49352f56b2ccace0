/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One job's use of a frame that lies in the device's memory, for reading or for writing. It keeps that memory alive.
 *
 *   acquire, (kernels), release, (wait), finish, free
 *
 * The last two come in any case, and so does `release` once the surface has been acquired.
 */
#pragma once

#include "graph/job.h"
#include "opencl/device/command-queue.h"

typedef struct GstClcscSurface GstClcscSurface;

struct GstClcscSurface {
  gboolean (*acquire)(GstClcscSurface *surface, GstClcscCommandQueue *queue, GError **error);
  gboolean (*release)(GstClcscSurface *surface, GstClcscCommandQueue *queue, GError **error);

  /* Only for output. Unless it was `written`, the device may still be at work on it. */
  gboolean (*finish)(GstClcscSurface *surface, gboolean written, GError **error);

  /* The device must be done with it. */
  void (*free)(GstClcscSurface *surface);

  /* Where the frame's bytes are, once it has been acquired. */
  cl_mem buffer;
  gsize offset;

  /* NULL unless it is output that waits for the device by itself. See GstClcscBackend. */
  void (*allow_remake)(GstClcscSurface *surface, GstClcscJob *job);
};

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gets one frame to the device, or back, by the cheapest route that its memory allows.
 *
 *   input:   open, upload,           (kernels), follow_kernels, (wait),         release_frame
 *   output:  open, prepare_download, (kernels), follow_kernels, (wait), finish, release_frame
 */
#pragma once

#include "cpu/copy.h"
#include "cuda-import.h"
#include "graph/job.h"
#include "graph/objects.h"
#include "host-import.h"
#include "kernels/io/arguments.h"
#include "region.h"
#include "surface.h"

/* Where a kernel finds each plane. Those that the format lacks repeat the first. */
typedef struct {
  cl_mem buffers[GST_VIDEO_MAX_PLANES];
  PlaneArguments at[GST_VIDEO_MAX_PLANES];
} GstClcscDevicePlanes;

/* What the transfers of one converter share. */
typedef struct {
  GstClcscImporter *importer;
  GstClcscCudaImporter cuda;
  GstClcscWorkers workers; /* for copies to and from staging */
} GstClcscTransferTools;

/* Starts zeroed but for the first three, and is used for frame after frame. */
typedef struct GstClcscTransfer {
  GstClcscTransferTools *tools;
  GstClcscCommandQueue *queue;
  gboolean input;

  /* Set these before each frame. */
  gsize bytes_to_spare;                 /* the job's */
  const struct GstClcscTransfer *above; /* of the band before, which has chosen the route; or NULL */
  GstClcscRowRuns needed;               /* none, unless only these rows are read */
  const GstClcscLayout *layout;         /* of the frame that has them */

  GstClcscRoute route;
  GstClcscDevicePlanes planes;
  gsize moved_bytes; /* between the host's memory and the device's, for this frame */

  /* For a frame in the device's memory. */
  GstClcscSurface *surface; /* NULL for any other */
  gboolean acquired;
  GstClcscCudaStaging cuda_staging;

  /* For one in the host's. */
  GstClcscHostBuffer host_buffers[GST_VIDEO_MAX_PLANES];
  GstClcscRegion regions[GST_VIDEO_MAX_PLANES * GST_CLCSC_MAX_ROW_RUNS];
  gint n_regions;
  gsize device_bytes;
  GstClcscDeviceBuffer device;
  GstMapInfo staging;
  gboolean staged;    /* the frame is copied to or from `staging` */
  gboolean shared;    /* the kernels work in `host_buffers`: around the frame, or around `staging` */
  gboolean saves_cpu; /* rather than time */
} GstClcscTransfer;

/* Maps the frame, unless the kernels can reach it in the device's memory. Its later bands need no opening. */
gboolean gst_clcsc_transfer_open(GstClcscTransfer *transfer, GstClcscFrame *frame, GError **error);

/* After either of these, `planes` are ready for the kernels. */
gboolean gst_clcsc_transfer_upload(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error);
gboolean gst_clcsc_transfer_prepare_download(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error);

/* Enqueues the download, or whatever else gives the frame back to its owner. */
gboolean gst_clcsc_transfer_follow_kernels(GstClcscTransfer *transfer, GError **error);

/* After an upload: the staging, if it is an exact copy of the frame's only memory, or else NULL. The caller keeps it
 * until the device has finished. */
GstMemory *gst_clcsc_transfer_take_staging(GstClcscTransfer *transfer, const GstClcscFrame *frame);

/* Takes the place of that after a failure. NVIDIA's driver never frees a context whose surface is still acquired. */
void gst_clcsc_transfer_break_off(GstClcscTransfer *transfer);

/* Says whether the device has `written` the output, and if so brings staged output to its frame. */
gboolean gst_clcsc_transfer_finish(const GstClcscTransfer *transfer, gboolean written, GError **error);

/* Lets go of the frame's memory, which the device must be done with. */
void gst_clcsc_transfer_release_frame(GstClcscTransfer *transfer);

void gst_clcsc_transfer_clear(GstClcscTransfer *transfer);

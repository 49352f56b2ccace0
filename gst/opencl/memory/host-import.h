/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Host imports: OpenCL buffers around memory that already exists (CL_MEM_USE_HOST_PTR). On NVIDIA such a buffer is
 * never used: its existence pins the pages, which `stats` calls registered. On shared memory it is what the kernel
 * works on.
 *
 * An import belongs to a context and to whatever owns the pages, never to an address, which other memory can take
 * later. That owner is a root GstMemory, the alias of an fd memory, or one of our own blocks. The import ends with its
 * owner, or with the last importer that used it, and ending it never touches the bytes. Thread-safe.
 */
#pragma once

#include "cpu/allocator.h"
#include "image/frame.h"
#include "opencl/device/command-queue.h"
#include "pinning.h"

/* Finds or makes the imports for one stream's frames. */
typedef struct {
  GstClcscContext *context;
  GstClcscAllocator *allocator;
  GstClcscPinning *pinning; /* NULL unless memory is to be pinned */

  /* Private. */
  GHashTable *imports;
  GQueue recent;                            /* those that it made at first sight, the oldest first */
  gconstpointer stream;                     /* the same for importers that are given the same memory */
  gboolean refused, refused_at_first_sight; /* by the driver, which is not asked again */
} GstClcscImporter;

typedef struct GstClcscHostImport GstClcscHostImport;

/* An import's buffer, held for one frame. The memory must stay mapped until this is released. */
typedef struct {
  cl_mem handle; /* NULL if nothing is held */
  guint8 *base;
  gsize size;
  GstClcscHostImport *import; /* NULL if the buffer is made for this frame only */
  enum { GST_CLCSC_ONLY_USER, GST_CLCSC_FIRST_READER, GST_CLCSC_LATER_READER } role;
} GstClcscHostBuffer;

/* `pinning` is NULL unless memory is to be pinned. At its limit, the spares of `allocator` make room. */
GstClcscImporter *gst_clcsc_importer_new(GstClcscContext *context, GstClcscAllocator *allocator,
                                         GstClcscPinning *pinning);
GstClcscImporter *gst_clcsc_importer_ref(GstClcscImporter *importer);
void gst_clcsc_importer_unref(GstClcscImporter *importer);

/* For separate memory: FALSE if the mapping is not pinned. Where imports pin, it becomes so the second time that this
 * importer sees it. With `at_first_sight` it does at once, for a few frames, unless that would hold up another stream.
 */
gboolean gst_clcsc_importer_pin(GstClcscImporter *importer, const GstClcscMapping *mapping, gboolean at_first_sight,
                                GstClcscHostBuffer *buffer);

/* For shared memory: FALSE if the kernel cannot work on the mapping in place. With `among_readers`, the branches of a
 * tee can do so at the same time. They wait until the first has handed the buffer over, which must come next. */
gboolean gst_clcsc_importer_share(GstClcscImporter *importer, const GstClcscMapping *mapping, gboolean among_readers,
                                  GstClcscHostBuffer *buffer);

/* To the device before the kernels, and back after them. Does nothing if nothing is held. */
gboolean gst_clcsc_host_buffer_hand_over(const GstClcscHostBuffer *buffer, GstClcscCommandQueue *queue,
                                         gboolean to_device, GError **error);

/* Tells the device's other streams that this one has just sent a frame. */
void gst_clcsc_importer_note_frame(GstClcscImporter *importer);

/* Does nothing if nothing is held. */
void gst_clcsc_host_buffer_release(GstClcscHostBuffer *buffer);

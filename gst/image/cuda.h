/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GStreamer's CUDA library and NVIDIA's driver, which are opened when CUDA memory first turns up. Neither is needed to
 * build or to run, so what is used of them is declared here. These parts are the same from GStreamer 1.22 on. Any
 * thread may call them. */
#pragma once

#include <gst/gst.h>

#define GST_CLCSC_CUDA_MEMORY "gst.cuda.memory"
#define GST_CLCSC_CUDA_POOL "GstCudaBufferPool"
#define GST_CLCSC_CUDA_CONTEXT "gst.cuda.context"

/* A map with this flag gives the address on the GPU. */
#define GST_CLCSC_MAP_CUDA (GST_MAP_FLAG_LAST << 1)

/* Memory with this flag may have work pending on its stream. */
#define GST_CLCSC_CUDA_NEEDS_SYNC (GST_MEMORY_FLAG_LAST << 2)

/* How a GstCudaMemory begins. */
typedef struct {
  GstMemory parent;
  GstObject *context;
} GstClcscCudaMemory;

/* The driver's CUmemLocation, CUmemAllocationProp and CUmemAccessDesc. */
typedef struct {
  int type, card;
} GstClcscCudaLocation;

typedef struct {
  int type, handle_types;
  GstClcscCudaLocation location;
  gpointer windows_attributes;
  guint8 flags[8];
} GstClcscCudaProperties;

typedef struct {
  GstClcscCudaLocation location;
  int flags;
} GstClcscCudaAccess;

/* Each is the result, the name and the parameters. A context is a GstCudaContext. */
// clang-format off
#define GST_CLCSC_CUDA_IN_1_22(X) \
  X(gboolean, gst_cuda_load_library, (void)) \
  X(void, gst_cuda_memory_init_once, (void)) \
  X(gboolean, gst_cuda_ensure_element_context, (GstElement *element, gint card, GstObject **context)) \
  X(gboolean, gst_cuda_handle_set_context, (GstElement *element, GstContext *given, gint card, GstObject **context)) \
  X(gboolean, gst_cuda_handle_context_query, (GstElement *element, GstQuery *query, GstObject *context)) \
  X(gboolean, gst_cuda_context_push, (GstObject *context)) \
  X(gboolean, gst_cuda_context_pop, (gpointer *popped)) \
  X(GstBufferPool *, gst_cuda_buffer_pool_new, (GstObject *context))

/* These are NULL before GStreamer 1.24, whose memory cannot be exported and has no work pending. */
#define GST_CLCSC_CUDA_IN_1_24(X) \
  X(void, gst_cuda_memory_sync, (GstMemory *memory)) \
  X(gpointer, gst_cuda_memory_get_stream, (GstMemory *memory)) \
  X(gpointer, gst_cuda_stream_get_handle, (gpointer stream)) \
  X(gboolean, gst_cuda_memory_export, (GstMemory *memory, int *descriptor)) \
  X(void, gst_buffer_pool_config_set_cuda_alloc_method, (GstStructure *config, int method))

/* They return 0, or an error's number. An old driver may lack some: see gst_clcsc_cuda_find_card(). */
#define GST_CLCSC_CUDA_DRIVER(X) \
  X(int, cuInit, (unsigned flags)) \
  X(int, cuDeviceGet, (int *device, int card)) \
  X(int, cuDeviceGetUuid_v2, (guint8 *uuid, int device)) \
  X(int, cuMemGetAllocationGranularity, (gsize *bytes, const GstClcscCudaProperties *properties, int option)) \
  X(int, cuMemCreate, (guint64 *handle, gsize size, const GstClcscCudaProperties *properties, guint64 flags)) \
  X(int, cuMemRelease, (guint64 handle)) \
  X(int, cuMemAddressReserve, (guint64 *address, gsize size, gsize alignment, guint64 wanted, guint64 flags)) \
  X(int, cuMemAddressFree, (guint64 address, gsize size)) \
  X(int, cuMemMap, (guint64 address, gsize size, gsize offset, guint64 handle, guint64 flags)) \
  X(int, cuMemUnmap, (guint64 address, gsize size)) \
  X(int, cuMemSetAccess, (guint64 address, gsize size, const GstClcscCudaAccess *access, gsize count)) \
  X(int, cuMemExportToShareableHandle, (int *descriptor, guint64 handle, int type, guint64 flags)) \
  X(int, cuMemcpyDtoDAsync_v2, (guint64 to, guint64 from, gsize size, gpointer stream)) \
  X(int, cuStreamQuery, (gpointer stream)) \
  X(int, cuStreamSynchronize, (gpointer stream))
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration.
#define GST_CLCSC_CUDA_MEMBER(Result, name, parameters) Result(*name) parameters;

typedef struct {
  GST_CLCSC_CUDA_IN_1_22(GST_CLCSC_CUDA_MEMBER)
  GST_CLCSC_CUDA_IN_1_24(GST_CLCSC_CUDA_MEMBER)
  GST_CLCSC_CUDA_DRIVER(GST_CLCSC_CUDA_MEMBER)
} GstClcscCuda;

/* Fails with GST_CLCSC_ERROR_NO_DEVICE. */
const GstClcscCuda *gst_clcsc_cuda_open(GError **error);

/* NULL unless that has succeeded. */
const GstClcscCuda *gst_clcsc_cuda(void);

/* Calls the driver, and turns a failure into GST_CLCSC_ERROR_DEVICE. With no `error` to set, it is logged. */
#define GST_CLCSC_CUDA_CALL(error, function, ...)                                                                      \
  gst_clcsc_cuda_check(gst_clcsc_cuda()->function(__VA_ARGS__), #function, error)
gboolean gst_clcsc_cuda_check(int result, const char *function, GError **error);

/* A GPU's UUID, by which one API finds the card of another. All zero is unknown. */
typedef struct {
  guint8 bytes[16];
} GstClcscUuid;

/* CUDA's number for a context's card. */
int gst_clcsc_cuda_card_number(GstObject *context);

/* Once this has succeeded, all of the driver's functions are there. */
gboolean gst_clcsc_cuda_find_card(GstObject *context, GstClcscUuid *uuid, GError **error);

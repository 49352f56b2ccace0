/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda-staging.h"

#include <unistd.h>

/* The driver's constants. */
enum {
  ALLOCATION_PINNED = 1,
  HANDLE_DESCRIPTOR = 1,
  LOCATION_DEVICE = 1,
  GRANULARITY_LEAST = 0,
  ACCESS_READ_WRITE = 3
};

static gboolean push_context(GstObject *cuda_context, GError **error)
{
  return gst_clcsc_cuda()->gst_cuda_context_push(cuda_context) ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "the CUDA context cannot be made current");
}

static void pop_context(void)
{
  gst_clcsc_cuda()->gst_cuda_context_pop(NULL);
}

static gboolean allocate(GstClcscCudaStaging *staging, gsize size, int *descriptor, GError **error)
{
  GstClcscCudaLocation card = {LOCATION_DEVICE, gst_clcsc_cuda_card_number(staging->cuda_context)};
  GstClcscCudaProperties properties = {ALLOCATION_PINNED, HANDLE_DESCRIPTOR, card};
  GstClcscCudaAccess access = {card, ACCESS_READ_WRITE};
  gsize unit;

  if (!GST_CLCSC_CUDA_CALL(error, cuMemGetAllocationGranularity, &unit, &properties, GRANULARITY_LEAST))
    return FALSE;
  staging->size = (size + unit - 1) / unit * unit;
  staging->is_mapped = GST_CLCSC_CUDA_CALL(error, cuMemCreate, &staging->handle, staging->size, &properties, 0) &&
                       GST_CLCSC_CUDA_CALL(error, cuMemAddressReserve, &staging->address, staging->size, 0, 0, 0) &&
                       GST_CLCSC_CUDA_CALL(error, cuMemMap, staging->address, staging->size, 0, staging->handle, 0);
  return staging->is_mapped &&
         GST_CLCSC_CUDA_CALL(error, cuMemSetAccess, staging->address, staging->size, &access, 1) &&
         GST_CLCSC_CUDA_CALL(error, cuMemExportToShareableHandle, descriptor, staging->handle, HANDLE_DESCRIPTOR, 0);
}

gboolean gst_clcsc_cuda_staging_reserve(GstClcscCudaStaging *staging, GstObject *cuda_context,
                                        const GstClcscExternal *external, const GstClcscContext *context, gsize size,
                                        GError **error)
{
  int descriptor;

  if (staging->buffer && staging->cuda_context == cuda_context && staging->size >= size)
    return TRUE;
  gst_clcsc_cuda_staging_clear(staging);
  if (!push_context(cuda_context, error))
    return FALSE;
  staging->cuda_context = gst_object_ref(cuda_context);
  if (allocate(staging, size, &descriptor, error)) {
    staging->buffer = gst_clcsc_external_import(external, context, descriptor, staging->size, error);
    close(descriptor);
  }
  pop_context();
  return staging->buffer != NULL;
}

gboolean gst_clcsc_cuda_staging_copy(const GstClcscCudaStaging *staging, const GstMapInfo *frame, gboolean to_frame,
                                     GError **error)
{
  guint64 ours = staging->address, theirs = (guintptr)frame->data;

  if (!push_context(staging->cuda_context, error))
    return FALSE;
  gboolean copied = GST_CLCSC_CUDA_CALL(error, cuMemcpyDtoDAsync_v2, to_frame ? theirs : ours, to_frame ? ours : theirs,
                                        frame->size, NULL) &&
                    GST_CLCSC_CUDA_CALL(error, cuStreamSynchronize, NULL);
  pop_context();
  return copied;
}

void gst_clcsc_cuda_staging_clear(GstClcscCudaStaging *staging)
{
  GST_CLCSC_RELEASE(clReleaseMemObject, staging->buffer);
  if (staging->cuda_context && gst_clcsc_driver_claim() && push_context(staging->cuda_context, NULL)) {
    if (staging->is_mapped)
      GST_CLCSC_CUDA_CALL(NULL, cuMemUnmap, staging->address, staging->size);
    if (staging->address)
      GST_CLCSC_CUDA_CALL(NULL, cuMemAddressFree, staging->address, staging->size);
    if (staging->handle)
      GST_CLCSC_CUDA_CALL(NULL, cuMemRelease, staging->handle);
    pop_context();
  }
  gst_clear_object(&staging->cuda_context);
  *staging = (GstClcscCudaStaging){0};
}

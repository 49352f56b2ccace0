/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stands in for libcuda.so.1, so that GStreamer's real CUDA library runs without a GPU. The device's memory is the
 * host's, and what can be exported is a memfd. As on a GPU, an asynchronous copy happens late: when a stream is waited
 * for. */
#include "cuda-driver.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { INVALID_CONTEXT = 201, NOT_SUPPORTED = 801, UNKNOWN_ERROR = 999, PITCH_ALIGNMENT = 512, GRANULARITY = 1 << 16 };
enum { TEXTURE_ALIGNMENT = 14, HAS_MEMORY_POOLS = 115, HOST_MEMORY = 1 };

#define DEFINE(name, ...)                                                                                              \
  __attribute__((visibility("default"))) int name(__VA_ARGS__);                                                        \
  int name(__VA_ARGS__)

__attribute__((visibility("default"))) CudaStandIn cuda_stand_in;

/* One side of a CUDA_MEMCPY2D. */
typedef struct {
  gsize x, y;
  int type;
  guint8 *host, *device;
  gpointer array;
  gsize pitch;
} Side;

typedef struct {
  Side from, to;
  gsize row_bytes, rows;
} Copy;

static GMutex lock;
static GQueue pending;
static _Thread_local int contexts_pushed;

static gboolean fails(void)
{
  return g_atomic_int_add(&cuda_stand_in.calls, 1) + 1 == cuda_stand_in.fail_at;
}

static int count(gboolean made)
{
  g_atomic_int_add(&cuda_stand_in.live_objects, made ? 1 : -1);
  return 0;
}

static int answer(int *result, int value)
{
  *result = value;
  return 0;
}

// clang-format off
DEFINE(cuInit, unsigned flags) { return cuda_stand_in.has_no_card ? UNKNOWN_ERROR : 0; }
DEFINE(cuDriverGetVersion, int *version) { return answer(version, 12000); }
DEFINE(cuDeviceGetCount, int *cards) { return answer(cards, CUDA_STAND_IN_CARDS); }
DEFINE(cuDeviceGet, int *device, int card) { return answer(device, card); }
DEFINE(cuDeviceGetName, char *name, int size, int device) { return g_strlcpy(name, "stand-in", (gsize)size) == 0; }
DEFINE(cuCtxPushCurrent_v2, gpointer context) { return ++contexts_pushed <= 0; }
DEFINE(cuCtxPopCurrent_v2, gpointer *context) { return contexts_pushed-- <= 0; }
DEFINE(cuCtxDestroy_v2, gpointer context) { return count(FALSE); }
DEFINE(cuMemSetAccess, gpointer address, gsize size, gconstpointer access, gsize n) { return fails(); }
DEFINE(cuStreamQuery, gpointer stream) { return 0; }
DEFINE(cuMemUnmap, gpointer address, gsize size) { return count(FALSE); }
DEFINE(cuMemAddressFree, gpointer address, gsize size) { return munmap(address, size) + count(FALSE); }
DEFINE(cuMemRelease, guint64 handle) { return close((int)handle) + count(FALSE); }
// clang-format on

DEFINE(cuDeviceGetAttribute, int *value, int attribute, int device)
{
  return answer(value, attribute == TEXTURE_ALIGNMENT ? PITCH_ALIGNMENT : attribute != HAS_MEMORY_POOLS);
}

DEFINE(cuDeviceGetUuid_v2, guint8 *uuid, int device)
{
  memset(uuid, CUDA_STAND_IN_UUID_BYTE(device), 16);
  return 0;
}

DEFINE(cuCtxCreate_v2, gpointer *context, unsigned flags, int device)
{
  *context = &cuda_stand_in;
  contexts_pushed++;
  return count(TRUE);
}

DEFINE(cuMemAllocHost_v2, gpointer *address, gsize size)
{
  *address = g_malloc0(size);
  return count(TRUE);
}

DEFINE(cuMemFreeHost, gpointer address)
{
  g_free(address);
  return count(FALSE);
}

DEFINE(cuMemAllocPitch_v2, gpointer *address, gsize *pitch, gsize row_bytes, gsize rows, unsigned sample_bytes)
{
  *pitch = (row_bytes + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
  return cuMemAllocHost_v2(address, *pitch * rows);
}

DEFINE(cuMemFree_v2, gpointer address)
{
  return cuMemFreeHost(address);
}

DEFINE(cuMemGetAllocationGranularity, gsize *bytes, gconstpointer properties, int option)
{
  *bytes = GRANULARITY;
  return fails();
}

DEFINE(cuMemCreate, guint64 *handle, gsize size, gconstpointer properties, guint64 flags)
{
  if (fails())
    return UNKNOWN_ERROR;
  int file = memfd_create("cuda", MFD_CLOEXEC);
  *handle = (guint64)file;
  return ftruncate(file, (off_t)size) + count(TRUE);
}

DEFINE(cuMemAddressReserve, gpointer *address, gsize size, gsize alignment, guint64 wanted, guint64 flags)
{
  if (fails())
    return UNKNOWN_ERROR;
  *address = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return count(TRUE);
}

DEFINE(cuMemMap, gpointer address, gsize size, gsize offset, guint64 handle, guint64 flags)
{
  if (fails() || mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, (int)handle, 0) != address)
    return UNKNOWN_ERROR;
  return count(TRUE);
}

DEFINE(cuMemExportToShareableHandle, int *descriptor, guint64 handle, int type, guint64 flags)
{
  return fails() ? UNKNOWN_ERROR : answer(descriptor, dup((int)handle));
}

DEFINE(cuMemcpy2DAsync_v2, const Copy *copy, gpointer stream)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);

  if (contexts_pushed == 0)
    return INVALID_CONTEXT;
  g_queue_push_tail(&pending, g_memdup2(copy, sizeof *copy));
  return 0;
}

DEFINE(cuMemcpyDtoDAsync_v2, gpointer to, gpointer from, gsize size, gpointer stream)
{
  return fails() ? UNKNOWN_ERROR : cuMemcpy2DAsync_v2(&(Copy){{.device = from}, {.device = to}, size, 1}, stream);
}

static guint8 *row_of(const Side *side, gsize y)
{
  return (side->type == HOST_MEMORY ? side->host : side->device) + y * side->pitch;
}

DEFINE(cuStreamSynchronize, gpointer stream)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);

  for (Copy *copy; (copy = g_queue_pop_head(&pending)); g_free(copy))
    for (gsize y = 0; y < copy->rows; y++)
      memcpy(row_of(&copy->to, y), row_of(&copy->from, y), copy->row_bytes);
  return contexts_pushed > 0 ? 0 : INVALID_CONTEXT;
}

DEFINE(cuMemcpy2D_v2, const Copy *copy)
{
  return cuMemcpy2DAsync_v2(copy, NULL) + cuStreamSynchronize(NULL);
}

/* GStreamer wants these to exist, and the tests never reach them. */
#define ABSENT(name)                                                                                                   \
  DEFINE(name, void)                                                                                                   \
  {                                                                                                                    \
    return NOT_SUPPORTED;                                                                                              \
  }

// clang-format off
ABSENT(cuGetErrorName) ABSENT(cuGetErrorString) ABSENT(cuCtxSynchronize) ABSENT(cuCtxEnablePeerAccess)
ABSENT(cuCtxDisablePeerAccess) ABSENT(cuCtxGetLimit) ABSENT(cuCtxSetLimit) ABSENT(cuGraphicsMapResources)
ABSENT(cuGraphicsUnmapResources) ABSENT(cuGraphicsResourceSetMapFlags_v2) ABSENT(cuGraphicsSubResourceGetMappedArray)
ABSENT(cuGraphicsResourceGetMappedPointer_v2) ABSENT(cuGraphicsUnregisterResource) ABSENT(cuMemAlloc_v2)
 ABSENT(cuMemcpyDtoD_v2) ABSENT(cuMemcpyDtoH_v2) ABSENT(cuMemcpyDtoHAsync_v2)
ABSENT(cuMemcpyHtoD_v2) ABSENT(cuMemcpyHtoDAsync_v2) ABSENT(cuMemsetD2D8_v2) ABSENT(cuMemsetD2D8Async)
ABSENT(cuMemsetD2D16_v2) ABSENT(cuMemsetD2D16Async) ABSENT(cuMemsetD2D32_v2) ABSENT(cuMemsetD2D32Async)
ABSENT(cuStreamCreate) ABSENT(cuStreamDestroy) ABSENT(cuStreamDestroy_v2) ABSENT(cuDeviceGetUuid)
ABSENT(cuDeviceCanAccessPeer) ABSENT(cuModuleLoadData) ABSENT(cuModuleUnload) ABSENT(cuModuleGetFunction)
ABSENT(cuTexObjectCreate) ABSENT(cuTexObjectDestroy) ABSENT(cuLaunchKernel) ABSENT(cuEventCreate)
ABSENT(cuEventDestroy_v2) ABSENT(cuEventRecord) ABSENT(cuEventSynchronize) ABSENT(cuIpcGetEventHandle)
ABSENT(cuIpcOpenEventHandle) ABSENT(cuIpcGetMemHandle) ABSENT(cuIpcOpenMemHandle) ABSENT(cuIpcCloseMemHandle)
ABSENT(cuGraphicsGLRegisterImage) ABSENT(cuGraphicsGLRegisterBuffer) ABSENT(cuGLGetDevices_v2)
ABSENT(cuGraphicsEGLRegisterImage) ABSENT(cuGraphicsResourceGetMappedEglFrame) ABSENT(cuMemImportFromShareableHandle)
ABSENT(cuMemGetAccess) ABSENT(cuMemGetAllocationPropertiesFromHandle) ABSENT(cuMemRetainAllocationHandle)
    // clang-format on

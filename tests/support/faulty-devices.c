/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The faulty driver's made-up platforms and devices. A handle is the address of a Pose. */
#include "faulty-private.h"

#include <CL/cl_ext.h>
#include <string.h>

enum { MAX_PLATFORMS = 16 };

static const Pose *poses, *opened;
static guint n_poses;
static cl_platform_id real_platform;
static cl_device_id real_device;

static void find_real_device(void)
{
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;

  REAL(clGetPlatformIDs)(MAX_PLATFORMS, platforms, &count);
  for (cl_uint i = 0; i < count && !real_device; i++)
    if (REAL(clGetDeviceIDs)(platforms[i], CL_DEVICE_TYPE_CPU, 1, &real_device, NULL) == CL_SUCCESS)
      real_platform = platforms[i];
  if (!real_device)
    g_error("the tests need an OpenCL device for the CPU, such as PoCL's");
}

void faulty_pose(const Pose *new_poses, guint count)
{
  /* A platform without devices can be posed on a machine that has none. */
  if (count > 1 || new_poses[0].name)
    find_real_device();
  poses = new_poses;
  n_poses = count;
}

const Pose *faulty_opened_pose(void)
{
  return opened;
}

cl_device_id faulty_real_device(cl_device_id device)
{
  return poses ? real_device : device;
}

static gboolean starts_platform(guint index)
{
  return index == 0 || !g_str_equal(poses[index].platform, poses[index - 1].platform);
}

EXPORTED cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
  if (FAILS())
    return INJECTED_ERROR;
  if (!poses)
    return REAL(clGetPlatformIDs)(room, platforms, count);
  *count = 0;
  for (guint i = 0; i < n_poses && *count < room; i++)
    if (starts_platform(i))
      platforms[(*count)++] = (cl_platform_id)&poses[i];
  return CL_SUCCESS;
}

EXPORTED cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                               cl_uint *count)
{
  if (FAILS())
    return INJECTED_ERROR;
  if (!poses)
    return REAL(clGetDeviceIDs)(platform, type, room, devices, count);
  *count = 0;
  for (guint i = 0; i < n_poses && *count < room; i++)
    if (poses[i].name && g_str_equal(poses[i].platform, ((const Pose *)platform)->platform))
      devices[(*count)++] = (cl_device_id)&poses[i];
  return *count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int answer(void *value, size_t room, const void *with, size_t size)
{
  if (size > room)
    return CL_INVALID_VALUE;
  memcpy(value, with, size);
  return CL_SUCCESS;
}

static cl_int answer_text(void *value, size_t room, const char *text)
{
  return answer(value, room, text, strlen(text) + 1);
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void *value,
                                  size_t *needed)
{
  const Pose *pose = (const Pose *)platform;

  if (FAILS())
    return INJECTED_ERROR;
  if (poses && what == CL_PLATFORM_NAME)
    return answer_text(value, room, pose->platform);
  if (poses && what == CL_PLATFORM_VERSION && pose->platform_version)
    return answer_text(value, room, pose->platform_version);
  return REAL(clGetPlatformInfo)(poses ? real_platform : platform, what, room, value, needed);
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void *value, size_t *needed)
{
  const Pose *pose = (const Pose *)device;

  if (FAILS())
    return INJECTED_ERROR;
  if (poses && what == CL_DEVICE_NAME)
    return answer_text(value, room, pose->name);
  if (poses && what == CL_DRIVER_VERSION && pose->driver_version)
    return answer_text(value, room, pose->driver_version);
  if (poses && what == CL_DEVICE_EXTENSIONS && pose->extensions)
    return answer_text(value, room, pose->extensions);
  if (poses && what == CL_DEVICE_VERSION && pose->version)
    return answer_text(value, room, pose->version);
  if (poses && what == CL_DEVICE_OPENCL_C_VERSION && pose->c_version)
    return answer_text(value, room, pose->c_version);
  if (poses && what == CL_DEVICE_PROFILE && pose->profile)
    return answer_text(value, room, pose->profile);
  if (poses && what == CL_DEVICE_COMPILER_AVAILABLE && g_strcmp0(pose->c_version, "") == 0)
    return answer(value, room, &(cl_bool){CL_FALSE}, sizeof(cl_bool));
  if (poses && what == CL_DEVICE_UUID_KHR)
    return answer(value, room, memset((guint8[CL_UUID_SIZE_KHR]){0}, pose->uuid_byte, CL_UUID_SIZE_KHR),
                  CL_UUID_SIZE_KHR);
  if (poses && what == CL_DEVICE_TYPE)
    return answer(value, room, &pose->type, sizeof pose->type);
  if (poses && what == CL_DEVICE_HOST_UNIFIED_MEMORY)
    return answer(value, room, &pose->shares_memory, sizeof pose->shares_memory);
  if (poses && what == CL_DEVICE_MAX_MEM_ALLOC_SIZE && pose->max_allocation)
    return answer(value, room, &pose->max_allocation, sizeof pose->max_allocation);
  return REAL(clGetDeviceInfo)(faulty_real_device(device), what, room, value, needed);
}

EXPORTED cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                    void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data,
                                    cl_int *result)
{
  const cl_context_properties real_properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)real_platform, 0};
  cl_device_id device = faulty_real_device(devices[0]);

  if (FAILS())
    return faulty_refuse(result);
  opened = poses ? (const Pose *)devices[0] : NULL;
  return faulty_track(REAL(clCreateContext)(poses ? real_properties : properties, count, &device, notify, data, result),
                      (Tracked){0});
}

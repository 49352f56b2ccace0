/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda.h"

#include "image/cuda.h"
#include <dlfcn.h>

#define DRIVER "libcuda.so.1"

CudaStandIn *use_cuda_stand_in(void)
{
  static const Pose card = {"NVIDIA CUDA", "Card 0", CL_DEVICE_TYPE_GPU, AS_CUDA_CARD(0),
                            .habits.takes_register_cap = TRUE};

  /* It has the driver's name inside, and so is what later requests for that find. */
  void *library = dlopen(g_getenv("CLCSC_CUDA_DRIVER"), RTLD_NOW);
  fail_unless(library && dlopen(DRIVER, RTLD_NOW) == library, "the stand-in for CUDA cannot be loaded");
  faulty_pose(&card, 1);
  return dlsym(library, "cuda_stand_in");
}

void use_cuda(void)
{
  if (!dlopen(DRIVER, RTLD_NOW))
    use_cuda_stand_in();
}

GstCaps *in_memory(GstCaps *caps, const char *features)
{
  if (features)
    gst_caps_set_features_simple(caps, gst_caps_features_from_string(features));
  return caps;
}

GstContext *cuda_context_new(guint card)
{
  fail_unless(gst_clcsc_cuda_open(NULL));
  void *library = dlopen("libgstcuda-1.0.so.0", RTLD_LAZY);
  GstObject *(*make)(guint) = dlsym(library, "gst_cuda_context_new");
  GstContext *(*wrap)(GstObject *) = dlsym(library, "gst_context_new_cuda_context");
  g_autoptr(GstObject) context = make(card);

  fail_unless(context);
  return wrap(context);
}

GstObject *cuda_context_in(GstContext *context)
{
  return g_value_get_object(gst_structure_get_value(gst_context_get_structure(context), GST_CLCSC_CUDA_CONTEXT));
}

GstBufferPool *cuda_pool_new(GstContext *context, const GstVideoInfo *info)
{
  GstBufferPool *pool = gst_clcsc_cuda()->gst_cuda_buffer_pool_new(cuda_context_in(context));
  g_autoptr(GstCaps) caps = gst_video_info_to_caps(info);
  GstStructure *config = gst_buffer_pool_get_config(pool);

  gst_buffer_pool_config_set_params(config, caps, (guint)info->size, 0, 0);
  fail_unless(gst_buffer_pool_set_config(pool, config));
  return pool;
}

GstObject *cuda_context_of(GstBuffer *frame)
{
  GstMemory *memory = gst_buffer_peek_memory(frame, 0);

  return gst_memory_is_type(memory, GST_CLCSC_CUDA_MEMORY) ? ((GstClcscCudaMemory *)memory)->context : NULL;
}

guint count_descriptors(void)
{
  g_autoptr(GDir) folder = g_dir_open("/proc/self/fd", 0, NULL);
  guint count = 0;

  while (g_dir_read_name(folder))
    count++;
  return count;
}

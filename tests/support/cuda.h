/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames in CUDA memory, from GStreamer's own CUDA library. */
#pragma once

#include "cuda-driver.h"
#include "faulty.h"
#include "rig.h"

#define IN_CUDA "memory:CUDAMemory"
#define IN_RESIDENT "memory:ClcscMemory"

/* What a pose needs to import memory, as the stand-in's card of that number. */
#define AS_CUDA_CARD(card)                                                                                             \
  .extensions = "cl_khr_device_uuid cl_khr_external_memory_opaque_fd", .uuid_byte = CUDA_STAND_IN_UUID_BYTE(card)

/* For the rest of this test, CUDA is the stand-in, and the OpenCL device poses as its first card. */
CudaStandIn *use_cuda_stand_in(void);

/* The same, unless NVIDIA's driver is installed. */
void use_cuda(void);

/* Takes `caps`. `features` may be NULL for system memory. */
GstCaps *in_memory(GstCaps *caps, const char *features);

/* A GstCudaContext, in a GstContext. */
GstContext *cuda_context_new(guint card);
GstObject *cuda_context_in(GstContext *context);

/* A pool of memory that cannot be exported. It is configured, and not active. */
GstBufferPool *cuda_pool_new(GstContext *context, const GstVideoInfo *info);

/* The context of a frame's memory, or NULL if that is not CUDA's. */
GstObject *cuda_context_of(GstBuffer *frame);

guint count_descriptors(void);

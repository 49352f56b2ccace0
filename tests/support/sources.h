/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Buffers as real sources hand them over, for where the sources themselves cannot run. */
#pragma once

#include <gst/allocators/allocators.h>

/* libav's decoders push a copy of a buffer that they keep mapped for writing, which copies its memory too. */
GstBuffer *copy_as_libav_does(GstBuffer *decoded);

/* A descriptor of a new file in RAM. */
int memfd_new(gsize size);

GstMemory *fd_memory_new(int fd, gsize size, GstFdMemoryFlags flags);

/* Writes the bytes of `frame` through the descriptor, as another process would. */
void fd_memory_fill(GstMemory *memory, GstBuffer *frame);

/* pipewiresrc pushes a new share of one of its fd memories. */
GstBuffer *share_as_screen_capture_does(GstMemory *memory);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sources.h"

#include <sys/mman.h>
#include <unistd.h>

GstBuffer *copy_as_libav_does(GstBuffer *decoded)
{
  GstMapInfo map;

  if (!gst_buffer_map(decoded, &map, GST_MAP_READWRITE))
    g_error("cannot map a decoded frame");
  GstBuffer *copy = gst_buffer_copy(decoded);
  gst_buffer_unmap(decoded, &map);
  return copy;
}

int memfd_new(gsize size)
{
  int fd = memfd_create("frame", MFD_CLOEXEC);

  if (fd < 0 || ftruncate(fd, (off_t)size) != 0)
    g_error("cannot make a memfd");
  return fd;
}

GstMemory *fd_memory_new(int fd, gsize size, GstFdMemoryFlags flags)
{
  g_autoptr(GstAllocator) allocator = gst_fd_allocator_new();

  return gst_fd_allocator_alloc(allocator, fd, size, flags);
}

void fd_memory_fill(GstMemory *memory, GstBuffer *frame)
{
  GstMapInfo map;

  if (!gst_buffer_map(frame, &map, GST_MAP_READ) ||
      pwrite(gst_fd_memory_get_fd(memory), map.data, map.size, (off_t)memory->offset) != (gssize)map.size)
    g_error("cannot fill a memfd");
  gst_buffer_unmap(frame, &map);
}

GstBuffer *share_as_screen_capture_does(GstMemory *memory)
{
  GstBuffer *buffer = gst_buffer_new();

  gst_buffer_append_memory(buffer, gst_memory_share(memory, 0, -1));
  return buffer;
}

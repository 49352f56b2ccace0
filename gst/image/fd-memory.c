/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "fd-memory.h"

#include "error.h"
#include <fcntl.h>
#include <gst/allocators/allocators.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* Hangs on the root memory. It belongs to its own GstMemory, which frames in flight keep alive too. */
typedef struct {
  GstMemory *memory;
  guint8 *mapping;
  gsize size;
  dev_t device;
  ino_t inode;
} Alias;

/* The branches of a tee get to the same root memory at once. */
static GMutex lock;

static GQuark alias_quark(void)
{
  return g_quark_from_static_string("gst-clcsc-alias");
}

static void alias_free(gpointer data)
{
  Alias *alias = data;

  munmap(alias->mapping, alias->size);
  g_free(alias);
}

static void alias_unref(gpointer data)
{
  gst_memory_unref(((Alias *)data)->memory);
}

static GstMemory *root_of(GstMemory *memory)
{
  return memory->parent ? memory->parent : memory;
}

static gboolean is_file(GstMemory *memory, struct stat *file)
{
  return !gst_is_dmabuf_memory(memory) && fstat(gst_fd_memory_get_fd(memory), file) == 0 && S_ISREG(file->st_mode);
}

gboolean gst_clcsc_fd_memory_check(GstMemory *memory, gsize bytes, GError **error)
{
  GstMiniObject *root = GST_MINI_OBJECT_CAST(root_of(memory));
  struct stat file;

  if (!gst_is_fd_memory(memory))
    return TRUE;
  gboolean known = is_file(memory, &file);

  /* The descriptor's owner may have closed it, opened another file under its number, or cut the file. */
  g_mutex_lock(&lock);
  Alias *alias = gst_mini_object_get_qdata(root, alias_quark());
  gboolean stale = alias && (!known || file.st_dev != alias->device || file.st_ino != alias->inode ||
                             (gsize)file.st_size < alias->size);
  if (stale)
    alias = gst_mini_object_steal_qdata(root, alias_quark());
  g_mutex_unlock(&lock);
  if (stale)
    alias_unref(alias);

  return !known || (gsize)file.st_size >= memory->offset + bytes ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER,
                        "Its file has %" G_GSIZE_FORMAT " bytes, but the frame needs %" G_GSIZE_FORMAT,
                        (gsize)file.st_size, memory->offset + bytes);
}

static Alias *alias_new(const GstMapInfo *map)
{
  GstMemory *root = root_of(map->memory);
  struct stat file;

  /* Only files in RAM have seals. Pinning the pages of a file on disk would count as writing to it. */
  if (!is_file(root, &file) || (gsize)file.st_size < root->maxsize ||
      fcntl(gst_fd_memory_get_fd(root), F_GET_SEALS) < 0)
    return NULL;

  /* Nothing says whether GStreamer's mapping is private, in which case another would show other bytes. Remapping none
   * of it makes a duplicate of a shared mapping, and fails for a private one. */
  guint8 *mapping = mremap(map->data - map->memory->offset, 0, root->maxsize, MREMAP_MAYMOVE);
  if (mapping == MAP_FAILED)
    return NULL;
  Alias *alias = g_new(Alias, 1);
  *alias = (Alias){NULL, mapping, root->maxsize, file.st_dev, file.st_ino};

  /* Drivers pin only writable pages. This fails for a read-only descriptor. */
  if (mprotect(mapping, alias->size, PROT_READ | PROT_WRITE) != 0) {
    alias_free(alias);
    return NULL;
  }

  /* PipeWire keeps all its buffers in one file, so the bytes in front belong to other memories. */
  alias->memory =
      gst_memory_new_wrapped(0, mapping, alias->size, root->offset, alias->size - root->offset, alias, alias_free);
  gst_mini_object_set_qdata(GST_MINI_OBJECT_CAST(root), alias_quark(), alias, alias_unref);
  return alias;
}

GstMemory *gst_clcsc_fd_memory_alias(const GstMapInfo *map, guint8 **data)
{
  if (!gst_is_fd_memory(map->memory))
    return NULL;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
  Alias *alias = gst_mini_object_get_qdata(GST_MINI_OBJECT_CAST(root_of(map->memory)), alias_quark());

  if (!alias)
    alias = alias_new(map);
  if (!alias || map->memory->offset < alias->memory->offset)
    return NULL;
  *data = alias->mapping + map->memory->offset;
  return gst_memory_ref(alias->memory);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The refusals and hidden costs of the driver that the faulty one poses as. */
#include "faulty-private.h"

#include <string.h>

enum { MAX_MARKED = 128, OPTIONS_BYTES = 256 };

static GMutex lock;
static struct {
  const guint8 *start, *end;
} marked[MAX_MARKED];
static guint n_marked;
static char last_options[OPTIONS_BYTES];
static const char *waste;

#define LOCK g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock)

static Habits habits(void)
{
  return faulty_opened_pose() ? faulty_opened_pose()->habits : (Habits){0};
}

static void waste_if(gboolean condition, const char *what)
{
  if (condition)
    g_atomic_pointer_compare_and_exchange(&waste, NULL, what);
}

const char *faulty_waste(void)
{
  return g_atomic_pointer_get(&waste);
}

void faulty_mark_device_pages(const void *start, gsize size)
{
  LOCK;
  if (n_marked == MAX_MARKED)
    g_error("too many device pages");
  marked[n_marked].start = start;
  marked[n_marked++].end = (const guint8 *)start + size;
}

static gboolean refuses(const guint8 *host)
{
  LOCK;
  for (guint i = 0; habits().refuses_device_pages && i < n_marked; i++)
    if (host >= marked[i].start && host < marked[i].end)
      return TRUE;
  return FALSE;
}

gboolean habits_allow_buffer(cl_mem_flags flags, gsize size, const void *host)
{
  Habits has = habits();

  waste_if(has.maps_through_copies && (flags & CL_MEM_ALLOC_HOST_PTR), "a buffer was made to be mapped");
  if (!(flags & CL_MEM_USE_HOST_PTR))
    return TRUE;
  waste_if(has.copies_imports, "an import was copied");
  waste_if(has.ignores_imports, "an import pinned nothing");
  waste_if(has.import_alignment && ((guintptr)host | size) % has.import_alignment, "a misaligned import was copied");
  if (has.minds_overlaps && faulty_buffers_over(host, size) > 0)
    faulty_report_misuse("two buffers were made around the same memory");
  return !refuses(host);
}

gboolean habits_allow_transfer(cl_mem buffer, const void *host, cl_uint n_waits, const cl_event *waits)
{
  Habits has = habits();
  Tracked state = faulty_state(buffer);

  for (cl_uint i = 0; i < n_waits; i++)
    faulty_state(waits[i]);
  if (state.host) {
    waste_if(has.copies_handovers, "a handover was copied");
    waste_if(has.stages_unchained && n_waits == 0, "a handover without a wait list was staged");
    state.handed_over = TRUE;
    faulty_update(buffer, state);
  }
  return !refuses(host);
}

void habits_note_map(cl_mem buffer, cl_map_flags flags)
{
  Tracked state = faulty_state(buffer);

  if (state.host && !habits().maps_imports)
    faulty_report_misuse("a buffer around the caller's memory was mapped");
  /* Any other map may first overwrite the memory with what the device has. */
  state.handed_over |= flags == CL_MAP_WRITE_INVALIDATE_REGION;
  faulty_update(buffer, state);
}

void habits_note_kernel_argument(cl_mem buffer)
{
  Tracked state = faulty_state(buffer);

  if (state.is_external && state.acquisitions == 0)
    faulty_report_misuse("a kernel was given external memory that had not been acquired");
  if (habits().needs_handovers && state.host && !state.handed_over)
    faulty_report_misuse("a kernel was given memory that had not been handed over");
}

void habits_note_queue(gboolean throttled)
{
  waste_if(habits().spins && !throttled, "a queue was made that spins");
}

char *habits_filter_options(const char *options)
{
  GString *filtered = g_string_new(options);
  LOCK;

  g_strlcpy(last_options, filtered->str, sizeof last_options);
  if (habits().takes_o2)
    g_string_replace(filtered, " -O2", "", 0);
  if (habits().takes_register_cap)
    g_string_replace(filtered, " -cl-nv-maxrregcount=64", "", 0);
  return g_string_free(filtered, FALSE);
}

gboolean faulty_built_with(const char *option)
{
  LOCK;
  return strstr(last_options, option) != NULL;
}

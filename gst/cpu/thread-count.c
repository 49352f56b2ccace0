/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "thread-count.h"

#include "resources.h"

static guint usable_cores(GstClcscThreadCount *count)
{
  if (count->cores == 0)
    count->cores = gst_clcsc_usable_cores("/");
  return count->cores;
}

guint gst_clcsc_thread_count_get(GstClcscThreadCount *count, const GstClcscOptions *options)
{
  guint asked = options->n_threads_given ? options->n_threads : 0;

  if (!GST_IS_SHARED_TASK_POOL(options->task_pool))
    return !options->n_threads_given ? 1 + count->added : asked ? asked : usable_cores(count);
  guint in_pool = gst_shared_task_pool_get_max_threads(GST_SHARED_TASK_POOL(options->task_pool));
  return MAX(asked ? MIN(asked, in_pool) : in_pool, 1);
}

/* One slow frame says nothing: the first is, and so is the first with new threads. So the faster of two decides. */
void gst_clcsc_thread_count_note_frame(GstClcscThreadCount *count, const GstClcscOptions *options,
                                       const GstVideoInfo *info, GstClockTime took)
{
  if (options->n_threads_given || GST_IS_SHARED_TASK_POOL(options->task_pool) || info->fps_n <= 0)
    return;
  GstClockTime allowed =
      MAX(gst_util_uint64_scale_int(GST_SECOND / 2, info->fps_d, GST_VIDEO_INFO_FIELD_RATE_N(info)), 1);
  GstClockTime faster = MIN(took, count->slow_before);

  count->slow_before = took > allowed && faster <= allowed ? took : 0;
  if (faster > allowed) {
    guint64 needed = gst_util_uint64_scale_ceil(1 + count->added, faster, allowed);
    count->added = (guint)MIN(needed, usable_cores(count)) - 1;
  }
}

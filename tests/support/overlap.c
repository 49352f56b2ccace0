/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "overlap.h"

/* More than the element needs to be sure of a stream, so that a busy machine does not end the overlap. */
enum { FRAMES_IN_A_ROW = 20 };

/* The element's idea of a frame's time at most doubles with each frame that it waits for. */
enum { FRAMES_TO_SLOW_DOWN = 8 };

GstBuffer *rig_pooled_frame(Rig *rig, guint number)
{
  g_autoptr(GstBufferPool) pool = gst_video_buffer_pool_new();
  g_autoptr(GstCaps) caps = gst_video_info_to_caps(&rig->in);
  GstStructure *config = gst_buffer_pool_get_config(pool);

  gst_buffer_pool_config_set_params(config, caps, (guint)rig->in.size, 0, 0);
  fail_unless(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
  return rig_draw(rig, pool_acquire(pool), number);
}

void rig_push_pooled_frames(Rig *rig, guint first, guint count)
{
  g_autofree GstBuffer **frames = g_new(GstBuffer *, count);

  /* All are drawn first, because time between two pushes can end the overlap. */
  for (guint i = 0; i < count; i++)
    frames[i] = rig_pooled_frame(rig, first + i);
  for (guint i = 0; i < count; i++)
    fail_unless_equals_int(gst_harness_push(rig->harness, frames[i]), GST_FLOW_OK);
}

static GstPadProbeReturn count_and_drop(GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_atomic_int_inc((gint *)count);
  return GST_PAD_PROBE_DROP;
}

void rig_warm_to_overlap(Rig *rig)
{
  gint sent = 0, received = 0;

  /* Earlier frames may still be in flight, and must not be counted or dropped. */
  rig_drain(rig);
  gulong probe = gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, count_and_drop, &received, NULL);
  faulty_set(SLOW_DEVICE);

  /* Overlap that began with the time of a fast frame would end at the least delay. These frames are from no pool, so
   * the element waits for each. */
  rig_push_frames(rig, 0, FRAMES_TO_SLOW_DOWN);
  sent = FRAMES_TO_SLOW_DOWN;
  for (guint in_a_row = 0; in_a_row < FRAMES_IN_A_ROW;) {
    rig_push_pooled_frames(rig, 0, 1);
    in_a_row = ++sent > g_atomic_int_get(&received) ? in_a_row + 1 : 0;
    fail_unless(sent < 2000, "frames do not overlap");
  }
  rig_drain(rig);
  gst_pad_remove_probe(rig->output, probe);
}

void rig_hold_frames(Rig *rig, guint first, guint count)
{
  faulty_set(HELD_DEVICE);
  rig_push_pooled_frames(rig, first, count);
}

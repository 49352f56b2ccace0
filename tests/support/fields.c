/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "fields.h"

#include "deinterlace.h"
#include <math.h>

enum { CLIP_FIELDS = 8, FIELD_RATE = 50 };

const char *scan_caps(Scan scan)
{
  static const char *const caps[] = {"interlace-mode=interleaved,field-order=top-field-first",
                                     "interlace-mode=interleaved", "interlace-mode=alternate"};

  return caps[scan];
}

Picture *clip_moment(const GstVideoInfo *info, int moment)
{
  g_autoptr(Picture) moving = picture_noise(info, (guint32)moment + 1);
  Picture *picture = picture_noise(info, 0);

  for (int c = 0; c < 4; c++) {
    for (int i = 0; i < picture->c[c].width * picture->c[c].height; i++) {
      double *at = &picture->c[c].at[i], share = (double[]){1, 0, 1 / 32.0, 1 / 4.0}[i % picture->c[c].width % 4];
      *at = round(*at + share * (moving->c[c].at[i] - *at));
    }
  }
  return picture;
}

static int parity_of(Scan scan, int moment)
{
  return (moment + (scan == BOTTOM_FIRST)) % 2;
}

/* The frame that has the fields from the even `moment` on. */
static Picture *weave(const GstVideoInfo *info, Scan scan, int moment)
{
  Picture *frame = clip_moment(info, moment);
  g_autoptr(Picture) second = clip_moment(info, moment + 1);

  for (int c = 0; c < 4; c++)
    for (int y = parity_of(scan, moment + 1); y < frame->c[c].height; y += 2)
      for (int x = 0; x < frame->c[c].width; x++)
        *plane_at(&frame->c[c], x, y) = *plane_at(&second->c[c], x, y);
  return frame;
}

Picture *clip_deinterlaced(const GstVideoInfo *info, Scan scan, int moment, int first, int end)
{
  g_autoptr(GPtrArray) fields = g_ptr_array_new(), made = g_ptr_array_new_with_free_func((GDestroyNotify)picture_free);

  for (int other = moment - 2; other <= moment + 2; other++) {
    if (other >= first && other < end)
      g_ptr_array_add(made, weave(info, scan, other - other % 2));
    g_ptr_array_add(fields, other >= first && other < end ? made->pdata[made->len - 1] : NULL);
  }
  return reference_deinterlace((const Picture *const *)fields->pdata, parity_of(scan, moment), info);
}

GstVideoInfo rig_whole_info(const Rig *rig)
{
  GstVideoInfo info;

  gst_video_info_set_format(&info, GST_VIDEO_INFO_FORMAT(&rig->in), (guint)rig->in.width, (guint)rig->in.height);
  info.colorimetry = rig->in.colorimetry;
  info.chroma_site = rig->in.chroma_site;
  return info;
}

GstBuffer *clip_buffer(Rig *rig, Scan scan, int number, const Storage *storage)
{
  GstVideoInfo whole = rig_whole_info(rig);
  int step = scan == ALTERNATE ? 2 : 1, first = scan == ALTERNATE ? number % 2 : 0;
  g_autoptr(Picture) frame = weave(&whole, scan, scan == ALTERNATE ? number - first : 2 * number);
  g_autoptr(Picture) stored = picture_noise(&rig->in, (guint32)number);

  for (int c = 0; c < 4; c++)
    for (int y = first; y < frame->c[c].height; y += step)
      for (int x = 0; x < frame->c[c].width; x++)
        *plane_at(&stored->c[c], x, y / step) = *plane_at(&frame->c[c], x, y);

  GstBuffer *buffer = frame_of(stored, &rig->in, storage);
  GST_BUFFER_DURATION(buffer) = (GstClockTime)(2 * GST_SECOND / FIELD_RATE / step);
  GST_BUFFER_PTS(buffer) = (guint)number * GST_BUFFER_DURATION(buffer);
  GST_BUFFER_FLAG_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  if (scan == ALTERNATE)
    GST_BUFFER_FLAG_SET(buffer, first ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD : GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
  return buffer;
}

Rig *rig_start_deinterlacing(const char *launch, const char *format, int width, int height, Scan scan, int rate)
{
  Rig *rig = rig_new(launch ? launch : SCALING_KERNELS);
  GstCaps *out = make_caps(format, width, height, "interlace-mode=progressive");

  gst_caps_set_simple(out, "framerate", GST_TYPE_FRACTION, rate, 1, NULL);
  rig_set_caps(rig, make_caps(format, width, height, scan_caps(scan)), out);
  return rig;
}

void clip_push(Rig *rig, Scan scan, int first, int end)
{
  for (int number = first; number < end; number++)
    fail_unless_equals_int(gst_harness_push(rig->harness, clip_buffer(rig, scan, number, NULL)), GST_FLOW_OK);
}

GstBuffer *clip_pull(Rig *rig, Scan scan, int moment, int first, int end)
{
  GstVideoInfo whole = rig_whole_info(rig);
  GstBuffer *output = gst_harness_try_pull(rig->harness);

  fail_unless(output, "field %d is missing", moment);
  g_autoptr(Picture) got = frame_read(output, &whole), wanted = clip_deinterlaced(&whole, scan, moment, first, end);
  fail_unless(picture_distance(got, wanted) == 0, "%s %dx%d, scan %d: field %d is off by %g",
              GST_VIDEO_INFO_NAME(&whole), whole.width, whole.height, scan, moment, picture_distance(got, wanted));
  return output;
}

void check_deinterlacing(const char *launch, const char *format, int width, int height, Scan scan,
                         const Storage *storage)
{
  g_autoptr(Rig) rig = rig_start_deinterlacing(launch, format, width, height, scan, FIELD_RATE);

  for (int number = 0; number < (scan == ALTERNATE ? CLIP_FIELDS : CLIP_FIELDS / 2); number++)
    fail_unless_equals_int(gst_harness_push(rig->harness, clip_buffer(rig, scan, number, storage)), GST_FLOW_OK);
  gst_harness_push_event(rig->harness, gst_event_new_eos());
  for (int moment = 0; moment < CLIP_FIELDS; moment++)
    gst_buffer_unref(clip_pull(rig, scan, moment, 0, CLIP_FIELDS));
  fail_unless_equals_uint64(gst_harness_buffers_in_queue(rig->harness), 0);
}

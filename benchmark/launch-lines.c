/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmark.h"

#define SUBTITLES "These are two lines of subtitles, as long\nas a broadcaster would let them become."

static char *describe_tensor_converter(const Scenario *scenario)
{
  Shape shape = scenario_shape(scenario);
  g_autofree char *properties = shape_properties(&shape);
  g_autofree char *regions = scenario->objects
                                 ? g_strdup_printf("regions=objects batch-size=%d crop-to-fit=true", scenario->objects)
                                 : g_strdup("");

  return g_strdup_printf("clcsctensor %s %s fallback=%d n-threads=%d", properties, regions,
                         scenario->without_device || scenario->prefers_c, scenario->threads);
}

static char *describe_converter(const Scenario *scenario, Contender contender)
{
  const char *method = scenario->method, *out = scenario->out,
             *chroma = scenario->repeats_chroma ? "chroma-mode=none" : "";
  gboolean demosaics = is_mosaic_name(scenario->in);
  g_autofree char *scaling = scenario->turns && contender == CLCSC ? g_strdup("scale video-direction=90r")
                             : demosaics && contender == CLCSC     ? g_strdup("bayer")
                             : scenario->deinterlaces              ? g_strdup("scale")
                             : !method                             ? g_strdup("")
                             : g_str_equal(method, BY_DEFAULT)     ? g_strdup("scale")
                                                                   : g_strconcat("scale method=", method, NULL);

  switch (contender) {
  case HARNESS:
  case DECODER_ALONE:
    return g_strdup("identity");
  case VIDEOCONVERT:
  case BLOB:
    return g_strdup_printf("%svideoconvert%s n-threads=%d",
                           scenario->turns ? "videoflip video-direction=90r ! "
                           : demosaics     ? "bayer2rgb ! "
                                           : "",
                           scaling, scenario->threads);
  case LIBYUV:
  case LIBYUV_SINGLE:
  case LIBYUV_BILINEAR:
  case SWSCALE:
  case ZIMG:
    return g_strdup_printf("peer contender=%d n-threads=%d", contender,
                           contender == LIBYUV_SINGLE ? 1 : scenario->threads);
  case GL:
    return g_strdup_printf("glupload ! glcolorconvert ! %svideo/x-raw(memory:GLMemory),format=%s ! gldownload ! queue",
                           method ? "glcolorscale ! glcolorconvert ! " : "", out);
  case CUDA:
    if (scenario_uses_cuda(scenario))
      return g_strdup(scenario->to_cuda ? "cudaconvertscale" : "cudaconvertscale ! cudadownload");
    return g_strdup_printf(
        "cudaupload ! queue ! cudaconvert%s ! video/x-raw(memory:CUDAMemory),format=%s ! queue ! cudadownload",
        method ? "scale" : "", out);
  default:
    if (scenario_makes_tensors(scenario))
      return describe_tensor_converter(scenario);
    if (scenario->without_device)
      return g_strdup_printf("clcsc%s %s n-threads=%d", scaling, chroma, scenario->threads);
    return g_strdup_printf("clcsc%s %s fallback=false %s", scaling, chroma,
                           contender == SYNCHRONOUS || contender == UNPINNED ? contender_name(contender) : "");
  }
}

static char *caps_text(const Scenario *scenario, gboolean output)
{
  g_autoptr(GstCaps) caps = scenario_caps(scenario, output);

  return gst_caps_to_string(caps);
}

char *launch_line(const Scenario *scenario, Contender contender)
{
  g_autofree char *converter = describe_converter(scenario, contender), *in = caps_text(scenario, contender == HARNESS);
  gboolean branches = scenario->ladder && contender != TOP_RUNG && contender != HARNESS;
  GString *line = g_string_new(NULL);

  if (scenario->input == INPUT_NVDEC)
    g_string_append(
        line,
        "capsfilter name=first caps=video/x-h264,stream-format=byte-stream,alignment=au ! h264parse ! nvh264dec ! ");
  if (scenario->has_subtitles)
    g_string_append_printf(
        line, "capsfilter name=first caps=\"%s\" ! textoverlay text=\"%s\" ! capsfilter name=head ! ", in, SUBTITLES);
  else
    g_string_append_printf(line, "capsfilter name=head caps=\"%s\" ! ", in);
  if (branches && contender == CLCSC)
    g_string_append(line, "clcsc fallback=false ! video/x-raw(memory:ClcscMemory) ! ");
  if (branches)
    g_string_append(line, "tee name=tee ");
  for (int i = 0; i < (branches ? RUNGS : 1); i++) {
    Scenario rung = scenario_rung(scenario, i);
    g_autofree char *out = caps_text(&rung, contender != DECODER_ALONE);
    g_string_append_printf(line, "%s%s ! %s ! fakesink name=sink%d sync=false enable-last-sample=false ",
                           branches ? "tee. ! queue ! " : "", converter, out, i);
  }
  return g_string_free(line, FALSE);
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmark.h"

#include "image/layout.h"
#include "tests/support/picture.h"

#define UHD 3840, 2160
#define FULL_HD 1920, 1080
#define HD 1280, 720
#define CPU_PEERS (WITH(VIDEOCONVERT) | WITH(LIBYUV))
#define GPU_PEERS (WITH(GL) | WITH(CUDA))
#define KERNEL_TIME (WITH(KERNELS) | WITH(DEVICE_COPY))
#define PACED_PEERS (WITH(VIDEOCONVERT) | WITH(LIBYUV_SINGLE) | GPU_PEERS)

static const Scenario both_ways_on_gpu[] = {
    {"BGRx", "NV12", UHD, WITH(LINK) | KERNEL_TIME | WITH(SYNCHRONOUS) | WITH(UNPINNED) | CPU_PEERS | GPU_PEERS},
    {"BGRx", "NV12", UHD, WITH(LINK) | GPU_PEERS, INPUT_FOREIGN},
    {"BGRx", "NV12", UHD, PACED_PEERS | WITH(LIBYUV), .pace = 60},
    {"BGRx", "NV12", FULL_HD, WITH(LINK) | WITH(LIBYUV)},
    {"BGRx", "NV12", FULL_HD, WITH(LINK), .pipelines = 8},
};

static const Scenario sources_on_gpu[] = {
    {"NV12", "BGRx", UHD, PACED_PEERS, INPUT_DECODER, .pace = 60},
    {"BGRx", "NV12", UHD, PACED_PEERS, INPUT_MEMFD, .pace = 60},
    {"BGRx", "NV12", UHD, PACED_PEERS, INPUT_FRESH, .pace = 60},
    {"BGRx", "NV12", FULL_HD, PACED_PEERS, INPUT_FRESH, .pace = 60},
    {"NV12", "BGRx", UHD, 0, INPUT_DECODER},
    {"BGRx", "NV12", UHD, 0, INPUT_MEMFD},
    {"BGRx", "NV12", UHD, WITH(UNPINNED), INPUT_FRESH},
};

static const Scenario sources_on_cpu[] = {
    {"BGRx", "NV12", UHD, 0, INPUT_FOREIGN},
    {"BGRx", "NV12", UHD, WITH(LIBYUV_SINGLE), INPUT_MEMFD},
    {"BGRx", "NV12", UHD, WITH(LIBYUV_SINGLE), INPUT_FRESH},
    {"NV12", "BGRx", UHD, WITH(LIBYUV_SINGLE), INPUT_DECODER},
};

static const Scenario formats_on_gpu[] = {
    {"UYVY", "NV12", UHD, WITH(LINK)},
    {"P010_10LE", "BGRA", UHD, WITH(LINK)},
    {"v210", "I420_10LE", UHD, WITH(LINK)},
    {"NV12", "RGBP", UHD, WITH(LINK)},
};

#define AGAINST_LIBYUV(size)                                                                                           \
  {"BGRx", "NV12", size, CPU_PEERS}, {"BGRx", "I420", size, CPU_PEERS},                                                \
      {"NV12", "BGRx", size, CPU_PEERS | WITH(LIBYUV_BILINEAR)},                                                       \
      {"I420", "BGRx", size, CPU_PEERS | WITH(LIBYUV_BILINEAR)},                                                       \
      {"NV12", "BGRx", size, WITH(LIBYUV), .repeats_chroma = TRUE},                                                    \
      {"I420", "BGRx", size, WITH(LIBYUV), .repeats_chroma = TRUE},

/* With a CPU driver, and with none. */
static const Scenario full_hd_on_cpu[] = {AGAINST_LIBYUV(FULL_HD)}, uhd_on_cpu[] = {AGAINST_LIBYUV(UHD)};

static const Scenario reduced_on_cpu[] = {
    {"NV12", "NV12", UHD, .method = "bilinear2", FULL_HD},
    {"NV12", "NV12", UHD, .method = "bilinear2", 640, 360},
    {"BGRx", "BGRx", UHD, .method = "bilinear2", FULL_HD},
    {"BGRx", "BGRx", UHD, .method = "bilinear2", 640, 360},
};

static const Scenario awkward_on_cpu[] = {
    {"RGB", "NV12", UHD},
    {"BGRx", "NV12", 3839, 2159},
};

static const Scenario scaled[] = {
    {"NV12", "RGBP", UHD, WITH(VIDEOCONVERT), .method = BY_DEFAULT, 640, 640},
    {"BGRx", "NV12", UHD, WITH(VIDEOCONVERT), .method = BY_DEFAULT, FULL_HD},
    {"BGRA", "BGRA", UHD, WITH(VIDEOCONVERT), .method = BY_DEFAULT, FULL_HD},
    {"NV12", "RGBP", UHD, WITH(VIDEOCONVERT), .method = "bilinear", 640, 640},
    {"NV12", "RGBP", UHD, WITH(VIDEOCONVERT), .method = "lanczos", 640, 640},
    {"BGRx", "NV12", UHD, WITH(VIDEOCONVERT), .method = "bilinear", FULL_HD},
    {"BGRx", "NV12", UHD, WITH(VIDEOCONVERT), .method = "lanczos", FULL_HD},
};

static const Scenario turned_on_gpu[] = {
    {"NV12", "BGRx", UHD, WITH(LINK) | KERNEL_TIME | WITH(UNTURNED) | WITH(VIDEOCONVERT), .turns = TRUE},
    {"NV12", "I420", UHD, WITH(LINK) | KERNEL_TIME | WITH(UNTURNED), .turns = TRUE},
};

static const Scenario turned_on_cpu[] = {
    {"I420", "BGRx", FULL_HD, WITH(VIDEOCONVERT), .turns = TRUE},
};

static const Scenario hdr_on_gpu[] = {
    {"P010_10LE", "NV12", UHD},
    {"P010_10LE", "NV12", UHD, .maps_hdr = TRUE},
    {"P010_10LE", "NV12", UHD, .method = "bilinear", FULL_HD, .maps_hdr = TRUE},
};

static const Scenario hdr_on_cpu[] = {
    {"I420_10LE", "I420", FULL_HD, WITH(FFMPEG), .maps_hdr = TRUE},
};

static const Scenario staying_on_gpu[] = {
    {"NV12", "NV12", UHD, WITH(TOP_RUNG) | WITH(HOST_LADDER), .method = BY_DEFAULT, FULL_HD, .ladder = TRUE},
    {"NV12", "RGBP", UHD, WITH(CUDA) | WITH(DECODER_ALONE), INPUT_NVDEC, .method = BY_DEFAULT, 640, 360},
    {"NV12", "BGRx", UHD, WITH(CUDA), INPUT_CUDA, .method = BY_DEFAULT, FULL_HD, .to_cuda = TRUE},
};

static const Scenario tensors_on_gpu[] = {
    {"NV12", TENSOR, FULL_HD, WITH(VIDEOCONVERT) | WITH(BLOB), .pace = 30, .method = BY_DEFAULT, 640, 640},
    {"NV12", TENSOR, FULL_HD, WITH(LINK), .method = BY_DEFAULT, 640, 640},
    {"NV12", TENSOR, FULL_HD, WITH(LINK), .method = BY_DEFAULT, 224, 224, .objects = 32},
};

static const Scenario tensors_on_cpu[] = {
    {"NV12", TENSOR, FULL_HD, WITH(VIDEOCONVERT) | WITH(BLOB), .method = BY_DEFAULT, 640, 640},
    {"NV12", TENSOR, FULL_HD, .method = BY_DEFAULT, 224, 224, .objects = 32, .prefers_c = TRUE},
};

static const Scenario deinterlaced_on_gpu[] = {
    {"v210", "NV12", FULL_HD, WITH(PROGRESSIVE), .pace = 50, .method = BY_DEFAULT, HD, .deinterlaces = TRUE},
    {"v210", "NV12", FULL_HD, WITH(PROGRESSIVE), .method = BY_DEFAULT, HD, .deinterlaces = TRUE},
};

static const Scenario deinterlaced_on_cpu[] = {
    {"I420", "I420", FULL_HD, WITH(FFMPEG), .deinterlaces = TRUE},
};

static const Scenario subtitled[] = {
    {"NV12", "BGRx", UHD, WITH(NO_SUBTITLES), .has_subtitles = TRUE},
};

static const Grading camera = {.black = 16, .gains = {1.9, 1, 1.6}}, look = {.lut.cube = 33};

static const Scenario cameras_on_gpu[] = {
    {"rggb", "NV12", UHD, .grading = &camera, .is_linear = TRUE},
    {"rggb12le", "NV12", UHD, .grading = &camera, .is_linear = TRUE},
    {"P010_10LE", "NV12", UHD, .grading = &look},
};

static const Scenario cameras_on_cpu[] = {
    {"rggb", "NV12", FULL_HD, WITH(VIDEOCONVERT)},
    {"rggb", "NV12", UHD, WITH(VIDEOCONVERT)},
    {"rggb12le", "NV12", FULL_HD, .grading = &camera, .is_linear = TRUE},
    {"I420_10LE", "NV12", FULL_HD, WITH(FFMPEG), .grading = &look},
};

static const Scenario cold[] = {
    {"BGRx", "NV12", FULL_HD, WITH(WAITING), .pace = 60, .cold = TRUE},
    {"BGRx", "NV12", FULL_HD, WITH(WAITING), .pace = 60, .method = "bilinear", HD, .cold = TRUE},
    {"BGRx", "NV12", FULL_HD, WITH(WAITING), .pace = 60, .pipelines = 2, .cold = TRUE},
};

/* videoconvert does these in one step. */
static const Scenario moved_on_cpu[] = {
    {"YUY2", "I420", FULL_HD},
    {"RGBA", "ARGB", FULL_HD},
};

static void add(GArray *list, const Scenario *scenarios, gsize count, gboolean both_ways, guint more_contenders)
{
  for (gsize i = 0; i < count; i++) {
    Scenario there = scenarios[i];
    there.contenders |= WITH(CLCSC) | (there.cold || scenario_uses_cuda(&there) ? 0 : WITH(HARNESS)) | more_contenders;
    Scenario back = there;
    back.in = there.out;
    back.out = there.in;
    g_array_append_vals(list, (Scenario[]){there, back}, both_ways ? 2 : 1);
  }
}
#define ADD(scenarios, ...) add(list, scenarios, G_N_ELEMENTS(scenarios), __VA_ARGS__)

static const char *random_native_format(GRand *random)
{
  guint count;
  const GstVideoFormat *formats = gst_video_formats_raw(&count);
  GstClcscLayout layout;

  while (!gst_clcsc_layout_init(&layout, gst_video_format_get_info(formats[g_rand_int_range(random, 0, (gint)count)])))
    continue;
  return layout.format->name;
}

static void add_pairs(GArray *list, int pairs)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  while ((int)list->len < pairs) {
    Scenario pair = {NULL, NULL, FULL_HD};
    pair.in = random_native_format(random);
    pair.out = random_native_format(random);
    add(list, &pair, pair.in != pair.out, FALSE, WITH(VIDEOCONVERT));
  }
}

GArray *list_scenarios(Target target, int pairs, int threads)
{
  GArray *list = g_array_new(FALSE, FALSE, sizeof(Scenario));

  if (pairs > 0) {
    add_pairs(list, pairs);
  } else if (target == TARGET_GPU) {
    ADD(both_ways_on_gpu, TRUE, 0);
    ADD(sources_on_gpu, FALSE, 0);
    ADD(formats_on_gpu, FALSE, KERNEL_TIME);
    ADD(scaled, FALSE, WITH(LINK) | KERNEL_TIME | GPU_PEERS);
    ADD(turned_on_gpu, FALSE, 0);
    ADD(hdr_on_gpu, FALSE, WITH(LINK) | KERNEL_TIME);
    ADD(cold, FALSE, 0);
    ADD(staying_on_gpu, FALSE, 0);
    ADD(tensors_on_gpu, FALSE, 0);
    ADD(deinterlaced_on_gpu, FALSE, 0);
    ADD(cameras_on_gpu, FALSE, WITH(LINK));
    ADD(subtitled, TRUE, 0);
  } else {
    ADD(full_hd_on_cpu, FALSE, 0);
    ADD(uhd_on_cpu, FALSE, 0);
    ADD(awkward_on_cpu, TRUE, 0);
    ADD(moved_on_cpu, FALSE, WITH(VIDEOCONVERT));
    ADD(reduced_on_cpu, FALSE, WITH(SWSCALE) | WITH(ZIMG));
    ADD(scaled, FALSE, 0);
    ADD(turned_on_cpu, FALSE, 0);
    ADD(hdr_on_cpu, FALSE, 0);
    ADD(tensors_on_cpu, FALSE, 0);
    ADD(deinterlaced_on_cpu, FALSE, 0);
    ADD(cameras_on_cpu, FALSE, 0);
    ADD(subtitled, TRUE, 0);
  }
  if (pairs == 0 && target == TARGET_CPU_DEVICE) {
    ADD(sources_on_cpu, FALSE, 0);
    ADD(cold, FALSE, 0);
  }
  for (Scenario *scenario = (Scenario *)list->data; scenario < (Scenario *)list->data + list->len; scenario++) {
    scenario->without_device = target == TARGET_FALLBACK;
    scenario->threads = scenario->without_device ? threads : (int)g_get_num_processors();
  }
  return list;
}

char *scenario_name(const Scenario *scenario)
{
  static const char *const inputs[] = {"pool", "foreign", "fresh", "decoder", "memfd", "from CUDA", "from nvh264dec"};
  GString *name = g_string_new(NULL);

  g_string_printf(name, "%dx%d %s to %s", scenario->width, scenario->height, scenario->in, scenario->out);
  if (scenario->method)
    g_string_append_printf(name, " %dx%d %s", scenario->out_width, scenario->out_height, scenario->method);
  if (scenario->objects)
    g_string_append_printf(name, " of %d objects", scenario->objects);
  if (scenario->turns)
    g_string_append(name, " turned");
  if (scenario->repeats_chroma)
    g_string_append(name, " with chroma-mode=none");
  if (scenario->maps_hdr)
    g_string_append(name, " tone-mapped");
  if (scenario->deinterlaces)
    g_string_append(name, " deinterlaced");
  if (scenario->has_subtitles)
    g_string_append(name, " with subtitles");
  if (scenario->grading)
    g_string_append(name, grading_has_lut(scenario->grading) ? " through a LUT" : " with gains and gamma");
  if (scenario->input != INPUT_POOL)
    g_string_append_printf(name, " %s", inputs[scenario->input]);
  if (scenario->to_cuda)
    g_string_append(name, " to CUDA");
  if (scenario->ladder)
    g_string_append(name, " ladder");
  if (scenario->pace)
    g_string_append_printf(name, scenario->cold ? " live at %d with empty caches" : " paced at %d", scenario->pace);
  if (scenario->pipelines)
    g_string_append_printf(name, " in %d pipelines", scenario->pipelines);
  return g_string_free(name, FALSE);
}

const char *scenario_method(const Scenario *scenario)
{
  return !scenario->method || g_str_equal(scenario->method, BY_DEFAULT) ? "bilinear2" : scenario->method;
}

const char *contender_name(Contender contender)
{
  static const char *const names[] = {"clcsc",
                                      "link",
                                      "harness",
                                      "kernels",
                                      "kernels without the turn",
                                      "device copy",
                                      "max-in-flight=1",
                                      "pinned-memory=false",
                                      "from progressive frames",
                                      "without subtitles",
                                      "videoconvert",
                                      "libyuv",
                                      "libyuv on 1 thread",
                                      "GL",
                                      "CUDA",
                                      "libyuv, bilinear",
                                      "swscale",
                                      "zimg",
                                      "ffmpeg",
                                      "fallback=false",
                                      "the top rung alone",
                                      "tee in host memory",
                                      "the decoder alone",
                                      "videoconvertscale, blobFromImage"};

  return names[contender];
}

GstCaps *scenario_caps(const Scenario *scenario, gboolean output)
{
  gboolean resized = output && scenario->method, turned = output && scenario->turns;
  int width = resized ? scenario->out_width : scenario->width,
      height = resized ? scenario->out_height : scenario->height;
  const char *given = scenario->maps_hdr ? "/bt2100-pq" : scenario->is_linear ? "/1:1:1:1" : "";
  const char *colorimetry = output && *given ? "/bt709" : given;
  g_autofree char *format = g_strconcat(output ? scenario->out : scenario->in, colorimetry, NULL);

  if (output && scenario_makes_tensors(scenario))
    return gst_caps_new_empty_simple("other/tensors");
  GstCaps *caps = make_caps(format, turned ? height : width, turned ? width : height, "pixel-aspect-ratio=1/1");
  if (scenario->deinterlaces && output)
    gst_caps_set_simple(caps, "interlace-mode", G_TYPE_STRING, "progressive", "framerate", GST_TYPE_FRACTION, 50, 1,
                        NULL);
  else if (scenario->deinterlaces)
    gst_caps_set_simple(caps, "interlace-mode", G_TYPE_STRING, "interleaved", "field-order", G_TYPE_STRING,
                        "top-field-first", NULL);
  if (output ? scenario->to_cuda : scenario_uses_cuda(scenario))
    gst_caps_set_features_simple(caps, gst_caps_features_from_string("memory:CUDAMemory"));
  return caps;
}

Shape scenario_shape(const Scenario *scenario)
{
  return (Shape){scenario->out_width, scenario->out_height, .is_normalised = TRUE};
}

gsize scenario_bytes(const Scenario *scenario, gboolean output)
{
  g_autoptr(GstCaps) caps = scenario_caps(scenario, output);
  Shape shape = scenario_shape(scenario);

  return output && scenario_makes_tensors(scenario) ? shape_slot_bytes(&shape) * (gsize)MAX(scenario->objects, 1)
                                                    : info_of(caps).size;
}

Scenario scenario_rung(const Scenario *scenario, int rung)
{
  Scenario smaller = *scenario;

  smaller.out_width = scenario->out_width * (RUNGS - rung) / RUNGS;
  smaller.out_height = scenario->out_height * (RUNGS - rung) / RUNGS;
  return smaller;
}

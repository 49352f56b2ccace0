/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tracer useclcsc, and the stand-ins that it puts in the place of the stock elements. */
#define GST_USE_UNSTABLE_API
#include "suites.h"

#include <dlfcn.h>
#include <glib/gstdio.h>

#define USED_DEVICE "backend=(string)opencl"
#define STRICT "GST_TRACERS=useclcsc(fallback=false)"

static const char *const names[] = {"videoconvert", "videoscale", "videoconvertscale"};

static void collect(const char *domain, GLogLevelFlags level, const char *message, gpointer said)
{
  g_string_append_printf(said, "%s\n", message);
}

/* What gst_init() does for GST_TRACERS. Returns what the tracer told the user. */
static char *start_tracer(const char *parameters)
{
  g_autoptr(GstPlugin) plugin G_GNUC_UNUSED = gst_plugin_load_by_name("clcsc");
  g_autoptr(GstPluginFeature) feature = gst_registry_lookup_feature(gst_registry_get(), "useclcsc");
  GString *said = g_string_new(NULL);
  guint handler = g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, collect, said);
  GType type = gst_tracer_factory_get_tracer_type(GST_TRACER_FACTORY(feature));

  gst_object_unref(gst_object_ref_sink(g_object_new(type, "params", parameters, NULL)));
  g_log_remove_handler(NULL, handler);
  return g_string_free(said, FALSE);
}

static void start_tracer_quietly(const char *parameters)
{
  g_autofree char *said = start_tracer(parameters);

  fail_unless_equals_string(said, "");
}

static gboolean is_ours(const char *name)
{
  g_autoptr(GstElement) element = gst_element_factory_make(name, NULL);

  return g_object_class_find_property(G_OBJECT_GET_CLASS(element), "stats") != NULL;
}

/* "%s" is a clip. */
static const char *const programs[] = {
    "videotestsrc num-buffers=3 ! video/x-raw,format=BGRx ! videoconvert ! video/x-raw,format=NV12 ! fakesink",
    "videotestsrc num-buffers=3 ! video/x-raw,format=I420,width=64 ! videoscale ! video/x-raw,width=40 ! fakesink",
    "videotestsrc num-buffers=3 ! video/x-raw,format=I420 ! videoconvertscale ! video/x-raw,format=BGRx ! fakesink",
    "playbin uri=file://%s video-sink='capsfilter caps=video/x-raw,format=BGRx ! fakesink'",
    "playbin3 uri=file://%s video-sink='capsfilter caps=video/x-raw,format=BGRx ! fakesink'",
    "videotestsrc num-buffers=3 ! video/x-raw,format=BGRx ! encodebin profile=video/webm:video/x-vp8 ! fakesink",
};

GST_START_TEST(programs_use_the_device_with_the_tracer_and_not_without)
{
  g_autofree char *clip = g_build_filename(scratch_folder(), "clip.webm", NULL);
  GstElement *maker = pipeline_new(
      "videotestsrc num-buffers=3 ! video/x-raw,format=I420 ! vp8enc deadline=1 ! webmmux ! filesink location=%s",
      clip);
  g_autoptr(GString) command = g_string_append(g_string_new("gst-launch-1.0 -m "), programs[__i__]);
  gboolean succeeded;

  gst_element_set_state(maker, GST_STATE_PLAYING);
  pipeline_await_end(maker);
  pipeline_free(maker);
  g_string_replace(command, "%s", clip, 0);
  g_autofree char *with = run_command(command->str, (const char *[]){STRICT, NULL}, &succeeded);
  fail_unless(succeeded && strstr(with, USED_DEVICE) && !strstr(with, "WARNING"), "%.3000s", with);
  g_autofree char *without = run_command(command->str, NULL, &succeeded);
  fail_unless(succeeded && !strstr(without, "clcsc-device"), "%.3000s", without);
}
GST_END_TEST

GST_START_TEST(a_stand_in_has_the_stock_elements_name_rank_and_properties)
{
  const char *name = names[__i__];
  g_autoptr(GstElement) stock = gst_element_factory_make(name, NULL);
  guint rank = gst_plugin_feature_get_rank(GST_PLUGIN_FEATURE(gst_element_get_factory(stock))), count, in_flight;
  g_autofree GParamSpec **specs = g_object_class_list_properties(G_OBJECT_GET_CLASS(stock), &count);

  /* It may be listed twice. */
  start_tracer_quietly(NULL);
  start_tracer_quietly("");
  g_autoptr(GstElement) ours = gst_element_factory_make(name, NULL);
  g_autofree char *first_name = g_strconcat(name, "0", NULL);
  fail_unless_equals_string(GST_OBJECT_NAME(ours), first_name);
  fail_unless_equals_string(GST_OBJECT_NAME(gst_element_get_factory(ours)), name);
  fail_unless_equals_uint64(gst_plugin_feature_get_rank(GST_PLUGIN_FEATURE(gst_element_get_factory(ours))), rank);
  for (guint i = 0; i < count; i++)
    fail_unless(g_object_class_find_property(G_OBJECT_GET_CLASS(ours), specs[i]->name), "no %s", specs[i]->name);
  g_object_get(ours, "max-in-flight", &in_flight, NULL);
  fail_unless_equals_uint64(in_flight, 3);
}
GST_END_TEST

/* The caps that come out, or "none". */
static char *outcome(const char *element, const char *offer)
{
  GstHarness *harness = gst_harness_new(element);

  gst_harness_set_caps_str(
      harness, "video/x-raw,format=I420,width=64,height=48,framerate=30/1,pixel-aspect-ratio=1/1,colorimetry=bt601",
      offer);
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(harness->sinkpad);
  gst_harness_teardown(harness);
  return caps ? gst_caps_to_string(caps) : g_strdup("none");
}

GST_START_TEST(a_stand_in_chooses_and_refuses_the_caps_that_the_stock_element_does)
{
  static const char *const offers[] = {"video/x-raw",
                                       "video/x-raw,format=YUY2",
                                       "video/x-raw,format={NV12,I420},colorimetry=bt709",
                                       "video/x-raw,width=32",
                                       "video/x-raw,width=28,pixel-aspect-ratio=1/1",
                                       "video/x-raw,pixel-aspect-ratio=2/1",
                                       "video/x-raw,format={BGRx,I420},height=24",
                                       "video/x-raw,format=NV12,width=32,pixel-aspect-ratio=1/1"};
  g_autoptr(GPtrArray) stock = g_ptr_array_new_with_free_func(g_free);

  hide_devices();
  for (gsize i = 0; i < G_N_ELEMENTS(offers); i++)
    g_ptr_array_add(stock, outcome(names[__i__], offers[i]));
  start_tracer_quietly(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(offers); i++) {
    g_autofree char *ours = outcome(names[__i__], offers[i]);
    g_autoptr(GstCaps) a = gst_caps_from_string(ours), b = gst_caps_from_string(stock->pdata[i]);
    fail_unless(gst_caps_is_equal(a, b), "with %s: %s, and not %s", offers[i], ours, (char *)stock->pdata[i]);
  }
}
GST_END_TEST

/* A corner of half-transparent black and red columns, scaled to half their width. */
static void halve_columns(const char *launch, double *red, double *alpha)
{
  g_autoptr(Rig) rig = rig_new(launch);

  rig_set_caps(rig, make_caps("RGBA/sRGB", 16, 4, NULL), make_caps("RGBA/sRGB", 8, 4, NULL));
  g_autoptr(Picture) columns = picture_solid(&rig->in, (double[4]){0, 0, 0, 128});
  for (int i = 0; i < 16 * 4; i += 2)
    columns->c[0].at[i] = 254;
  g_autoptr(Picture) got = rig_convert(rig, frame_of(columns, &rig->in, NULL));
  fail_unless(element_says(rig->element, "backend", "opencl"));
  *red = got->c[0].at[0];
  *alpha = got->c[3].at[0];
}

GST_START_TEST(videoscale_ignores_the_colour_properties_but_may_scale_in_linear_light)
{
  double red, alpha;

  start_tracer_quietly("method=bilinear,alpha-mode=set,alpha-value=0,add-borders=false,fallback=false");
  halve_columns("videoconvertscale", &red, &alpha);
  fail_unless(red == 127 && alpha == 0, "%g and %g", red, alpha);
  halve_columns("videoscale dither-quantization=4", &red, &alpha);
  fail_unless(red == 127 && alpha == 128, "%g and %g", red, alpha);
  halve_columns("videoscale gamma-decode=true", &red, &alpha);
  fail_unless(red == 187 && alpha == 128, "%g and %g", red, alpha);
}
GST_END_TEST

/* playbin would otherwise take one in its sink for a videobalance, which the stand-in for videoscale cannot be. */
GST_START_TEST(a_stand_in_offers_no_colour_balance)
{
  start_tracer_quietly(NULL);
  g_autoptr(Rig) rig = rig_new(names[__i__]);
  fail_if(gst_color_balance_list_channels(GST_COLOR_BALANCE(rig->element)));
}
GST_END_TEST

GST_START_TEST(a_stand_in_never_turns_unasked)
{
  start_tracer_quietly(NULL);
  g_autoptr(Rig) rig = rig_new(names[__i__]);
  gst_harness_set_src_caps(rig->harness, make_caps("RGBA", 16, 8, NULL));
  fail_unless_equals_int(pad_info(rig->output).width, 16);
  gst_harness_push_event(rig->harness,
                         gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));
  gst_buffer_unref(gst_harness_push_and_pull(rig->harness, gst_buffer_new()));
  fail_unless(element_says(rig->element, "backend", "passthrough"));
}
GST_END_TEST

GST_START_TEST(only_the_converters_map_hdr)
{
  start_tracer_quietly("hdr-tone-mapping=true");
  hide_devices();
  GstHarness *harness = gst_harness_new(names[__i__]);
  gst_harness_set_src_caps(harness, make_caps("P010_10LE/bt2100-pq", 64, 16, NULL));
  fail_unless_equals_int(pad_info(harness->sinkpad).colorimetry.transfer, g_str_equal(names[__i__], "videoscale")
                                                                              ? GST_VIDEO_TRANSFER_SMPTE2084
                                                                              : GST_VIDEO_TRANSFER_BT709);
  gst_harness_teardown(harness);
}
GST_END_TEST

GST_START_TEST(parameters_apply_to_each_stand_in_that_has_them_and_the_program_wins)
{
  guint in_flight, colour;
  gboolean qos, decodes;
  g_autofree char *device = NULL;

  start_tracer_quietly("max-in-flight=4, border-color = 0xffff0000,device-name=\"A, b\",qos=no,gamma-decode=true,");
  g_autoptr(GstElement) convert = gst_element_factory_make("videoconvert", NULL),
                        scale = gst_element_factory_make_full("videoscale", "max-in-flight", 2, NULL),
                        plain = gst_element_factory_make("clcsc", NULL);
  g_object_get(convert, "max-in-flight", &in_flight, "device-name", &device, "qos", &qos, NULL);
  fail_unless(in_flight == 4 && g_str_equal(device, "A, b") && !qos);
  g_object_get(scale, "max-in-flight", &in_flight, "border-color", &colour, "gamma-decode", &decodes, NULL);
  fail_unless(in_flight == 2 && colour == 0xffff0000 && decodes);
  g_object_get(plain, "qos", &qos, NULL);
  fail_unless(qos);
}
GST_END_TEST

GST_START_TEST(a_bad_parameter_is_named_and_the_others_apply)
{
  // clang-format off
  static const char *const bad[] = {
      "colour=red", "dither=some", "max-in-flight=99", "alpha-value=", "stats=a", "name=b", "fallback", "envelope=\"",
      "\xff=1", "n-threads=-1", "n-threads=4294967296", "max-in-flight=-4294967294", "crop-top=0x100000001",
      "dither=4294967297", "alpha-value=nan"};
  // clang-format on
  guint threads;

  for (gsize i = 0; i < G_N_ELEMENTS(bad); i++) {
    g_autofree char *parameters = g_strdup_printf("%s,n-threads=%u", bad[i], (guint)i + 2),
                    *said = start_tracer(parameters);
    g_autofree char *name = g_utf8_make_valid(bad[i], (gssize)strcspn(bad[i], "="));
    g_autoptr(GstElement) element = gst_element_factory_make("videoconvert", NULL);
    fail_unless(strstr(said, name) && strchr(said, '\n')[1] == '\0', "for %s: %s", name, said);
    g_object_get(element, "n-threads", &threads, NULL);
    fail_unless_equals_uint64(threads, i + 2);
  }
}
GST_END_TEST

GST_START_TEST(what_only_gstvideoconverter_has_gets_no_warning)
{
  start_tracer_quietly(NULL);
  g_autoptr(Rig) rig = rig_start("videoconvert dither-quantization=4", "BGRx", "NV12", 128, 64);
  gst_buffer_unref(gst_harness_push_and_pull(rig->harness, rig_frame(rig, 0)));
  fail_unless(element_says(rig->element, "backend", "fallback"));
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING), 0);
}
GST_END_TEST

GST_START_TEST(a_missing_device_still_gets_its_warning)
{
  start_tracer_quietly(NULL);
  hide_devices();
  g_autoptr(Rig) rig = rig_start_small("videoconvert");
  rig_push_frames(rig, 0, 1);
  rig_expect_frames(rig, 0, 1);
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "on the CPU");
}
GST_END_TEST

GST_START_TEST(the_registrys_cache_never_learns_of_the_stand_ins)
{
  g_autofree char *cache = g_build_filename(scratch_folder(), "registry.bin", NULL);
  g_autofree char *plugins = g_strconcat(g_getenv("GST_PLUGIN_PATH"), ":", scratch_folder(), NULL);
  g_autofree char *bogus = g_build_filename(scratch_folder(), "libgstbogus.so", NULL), *bytes = NULL;
  gboolean succeeded;
  gsize size;

  g_autofree char *before = run_command("gst-inspect-1.0 videoconvert", NULL, &succeeded);
  start_tracer_quietly(NULL);
  /* A new file among the plugins makes GStreamer write its cache again. */
  fail_unless(g_file_set_contents(bogus, "", 0, NULL));
  g_setenv("GST_REGISTRY", cache, TRUE);
  g_unsetenv("GST_REGISTRY_FORK");
  g_setenv("GST_PLUGIN_PATH", plugins, TRUE);
  fail_unless(gst_update_registry());
  fail_unless(is_ours("videoconvert"));
  fail_unless(g_file_get_contents(cache, &bytes, &size, NULL));

  g_autofree char *after =
      run_command("gst-inspect-1.0 videoconvert", (const char *[]){"GST_REGISTRY_UPDATE=no", NULL}, &succeeded);
  fail_unless(succeeded && strstr(after, "GstVideoConvertScale") && g_str_equal(before, after), "%.3000s", after);
}
GST_END_TEST

/* The plugin finds this ahead of GStreamer's. For one name, it does as another version of GStreamer might. */
static const char *odd_name;
static gboolean makes_new_factory;

gboolean gst_element_register(GstPlugin *plugin, const gchar *name, guint rank, GType type)
{
  __typeof__(gst_element_register) *real = dlsym(RTLD_NEXT, "gst_element_register");

  if (g_strcmp0(name, odd_name) != 0)
    return real(plugin, name, rank, type);
  odd_name = NULL;
  return !makes_new_factory || real(NULL, name, rank, type);
}

GST_START_TEST(if_one_replacement_does_not_take_all_stock_elements_stay)
{
  g_autoptr(GstPlugin) stock G_GNUC_UNUSED = gst_plugin_load_by_name("videoconvertscale");

  odd_name = "videoscale";
  makes_new_factory = __i__;
  g_autofree char *said = start_tracer(NULL);
  fail_unless(strstr(said, "videoscale be replaced. The stock elements stay"), "%s", said);
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    fail_if(is_ours(names[i]), "%s", names[i]);
}
GST_END_TEST

GST_START_TEST(a_programs_own_element_of_that_name_is_left_alone)
{
  g_autoptr(GstPlugin) stock G_GNUC_UNUSED = gst_plugin_load_by_name("videoconvertscale");

  fail_unless(gst_element_register(NULL, "videoconvertscale", GST_RANK_NONE, GST_TYPE_BIN));
  g_autofree char *said = start_tracer(NULL);
  fail_unless(strstr(said, "videoconvertscale is not GStreamer's own"), "%s", said);
  fail_if(is_ours("videoconvert"));
}
GST_END_TEST

void add_tracer_tests(TCase *tests)
{
  tcase_add_loop_test(tests, programs_use_the_device_with_the_tracer_and_not_without, 0, G_N_ELEMENTS(programs));
  tcase_add_loop_test(tests, a_stand_in_has_the_stock_elements_name_rank_and_properties, 0, G_N_ELEMENTS(names));
  tcase_add_loop_test(tests, a_stand_in_chooses_and_refuses_the_caps_that_the_stock_element_does, 0,
                      G_N_ELEMENTS(names));
  tcase_add_test(tests, videoscale_ignores_the_colour_properties_but_may_scale_in_linear_light);
  tcase_add_loop_test(tests, a_stand_in_offers_no_colour_balance, 0, G_N_ELEMENTS(names));
  tcase_add_loop_test(tests, a_stand_in_never_turns_unasked, 0, G_N_ELEMENTS(names));
  tcase_add_loop_test(tests, only_the_converters_map_hdr, 0, G_N_ELEMENTS(names));
  tcase_add_test(tests, parameters_apply_to_each_stand_in_that_has_them_and_the_program_wins);
  tcase_add_test(tests, a_bad_parameter_is_named_and_the_others_apply);
  tcase_add_test(tests, what_only_gstvideoconverter_has_gets_no_warning);
  tcase_add_test(tests, a_missing_device_still_gets_its_warning);
  tcase_add_test(tests, the_registrys_cache_never_learns_of_the_stand_ins);
  tcase_add_loop_test(tests, if_one_replacement_does_not_take_all_stock_elements_stay, 0, 2);
  tcase_add_test(tests, a_programs_own_element_of_that_name_is_left_alone);
}

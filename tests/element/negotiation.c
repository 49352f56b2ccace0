/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Caps and properties, held against videoconvert and videoconvertscale, and against the manual. */
#include "suites.h"

#include <math.h>

enum { OFFERS = 600 };

static const char *const twins[][2] = {{"clcsc", "videoconvert"}, {"clcscscale", "videoconvertscale"}};

static const char *random_format(GRand *random)
{
  static const char *const common[] = {"I420", "NV12", "BGRx", "RGBA", "YUY2", "GRAY8", "P010_10LE"};
  guint count;
  const GstVideoFormat *formats = gst_video_formats_raw(&count);

  return g_rand_boolean(random) ? RANDOM_ITEM(random, common)
                                : gst_video_format_to_string(formats[g_rand_int_range(random, 0, (gint)count)]);
}

static void maybe_add(GRand *random, GString *text, const char *field, const char *const *values, gint count)
{
  if (g_rand_int_range(random, 0, 5) < 2)
    g_string_append_printf(text, ",%s=%s", field, values[g_rand_int_range(random, 0, count)]);
}
#define MAYBE(field, ...)                                                                                              \
  maybe_add(random, text, field, (const char *[]){__VA_ARGS__}, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))

static GstCaps *random_input(GRand *random)
{
  static const char *const sizes[] = {"width=320,height=240", "width=1280,height=720", "width=720,height=576",
                                      "width=333,height=777"};
  static const char *const shapes[] = {"1/1", "1/1", "16/15", "10/11"};
  g_autoptr(GString) text = g_string_new("video/x-raw,framerate=25/1");

  g_string_append_printf(text, ",format=%s", random_format(random));
  g_string_append_printf(text, ",%s", RANDOM_ITEM(random, sizes));
  g_string_append_printf(text, ",pixel-aspect-ratio=%s", RANDOM_ITEM(random, shapes));
  MAYBE("colorimetry", "bt709", "bt601", "bt2100-pq", "(string)1:4:0:0");
  MAYBE("chroma-site", "mpeg2", "jpeg", "dv");
  MAYBE("content-light-level", "(string)1000:400");
  return gst_caps_from_string(text->str);
}

/* videoconvert misreads the formats of an offer that also names a colorimetry or a siting, so those have only one. */
static GstCaps *random_offers(GRand *random, gboolean scales)
{
  g_autoptr(GString) text = g_string_new(NULL);
  gboolean names_colour = g_rand_int_range(random, 0, 3) == 0;

  for (gint structures = names_colour ? 1 : g_rand_int_range(random, 1, 4); structures > 0; structures--) {
    g_string_append_printf(text, "video/x-raw,format={%s", random_format(random));
    for (gint more = names_colour ? 0 : g_rand_int_range(random, 0, 6); more > 0; more--)
      g_string_append_printf(text, ",%s", random_format(random));
    g_string_append(text, "}");
    if (names_colour) {
      MAYBE("colorimetry", "bt709", "{bt601,bt2020}");
      MAYBE("chroma-site", "mpeg2", "{cosited,jpeg}");
    }
    if (scales) {
      MAYBE("width", "640", "[16,300]", "[800,4000]", "{100,1280}");
      MAYBE("height", "360", "[16,200]", "[600,2000]", "{240,1080}");
      MAYBE("pixel-aspect-ratio", "1/1", "4/3", "[1/2,3/4]", "{1/1,2/1}");
    }
    g_string_append(text, ";");
  }
  return gst_caps_from_string(text->str);
}

/* Where an axis keeps its subsampling we keep its siting, and videoconvert often does not. */
static gboolean has_own_siting(const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  return to->w_sub[1] && from->w_sub[1] != to->w_sub[1] && (!to->h_sub[1] || from->h_sub[1] != to->h_sub[1]);
}

/* The caps that an element chooses, with the siting spelled out, or NULL. */
static GstCaps *negotiate(const char *element, GstCaps *input, GstCaps *offers)
{
  GstHarness *harness = gst_harness_new(element);

  gst_harness_set_caps(harness, gst_caps_ref(input), gst_caps_ref(offers));
  end_tags(harness);
  GstCaps *chosen = gst_pad_get_current_caps(harness->sinkpad);
  gst_harness_teardown(harness);
  if (!chosen || !gst_caps_is_subset(chosen, offers)) {
    gst_clear_caps(&chosen);
    return NULL;
  }
  GstVideoInfo in = info_of(input), out = info_of(chosen);
  g_autofree char *site = gst_video_chroma_site_to_string(out.chroma_site);
  chosen = gst_caps_make_writable(chosen);
  gst_caps_set_simple(chosen, "chroma-site", G_TYPE_STRING, has_own_siting(in.finfo, out.finfo) ? site : "none", NULL);
  return chosen;
}

static gboolean is_pq(GstCaps *caps)
{
  return info_of(caps).colorimetry.transfer == GST_VIDEO_TRANSFER_SMPTE2084;
}

static void forget_colours(GstCaps *caps)
{
  gst_structure_remove_fields(gst_caps_get_structure(caps, 0), "colorimetry", "content-light-level", NULL);
}

/* Where no offer keeps the picture's shape, later versions of GStreamer settle for other sizes than 1.22 and clcsc. */
static gboolean size_depends_on_version(GstCaps *input, GstCaps *theirs)
{
  GstVideoInfo in = info_of(input), out = info_of(theirs);
  gboolean loses_shape =
      (gint64)in.width * in.par_n * out.height * out.par_d != (gint64)out.width * out.par_n * in.height * in.par_d;

  return loses_shape && GST_CHECK_VERSION(1, 26, 0);
}

/* The suite `sizes` has these: ours holds whole chroma samples, or theirs is out of shape. */
static gboolean size_is_our_own(GstCaps *input, GstCaps *ours, GstCaps *theirs)
{
  GstVideoInfo in = info_of(input), own = info_of(ours), stock = info_of(theirs);
  double shape = (double)in.width * in.par_n / in.par_d / in.height;
  double own_error = fabs(log(own.width * own.par_n / (shape * own.height * own.par_d))),
         stock_error = fabs(log(stock.width * stock.par_n / (shape * stock.height * stock.par_d)));
  gboolean splits_sample = stock.width % (1 << stock.finfo->w_sub[1]) || stock.height % (1 << stock.finfo->h_sub[1]);

  return splits_sample || (stock.par_n != stock.par_d && own_error < stock_error - 0.01);
}

static gboolean equal_but_for_size(GstCaps *one, GstCaps *other)
{
  g_autoptr(GstCaps) a = gst_caps_copy(one), b = gst_caps_copy(other);

  gst_structure_remove_fields(gst_caps_get_structure(a, 0), "width", "height", NULL);
  gst_structure_remove_fields(gst_caps_get_structure(b, 0), "width", "height", NULL);
  return gst_caps_is_equal(a, b);
}

GST_START_TEST(caps_are_chosen_as_gstreamer_chooses_them)
{
  static const Pose no_device[] = {{"Empty", NULL, 0, FALSE}};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  guint compared = 0;

  faulty_pose(no_device, G_N_ELEMENTS(no_device));
  for (guint i = 0; i < OFFERS; i++) {
    g_autoptr(GstCaps) input = random_input(random), offers = random_offers(random, __i__);
    g_autoptr(GstCaps) ours = negotiate(twins[__i__][0], input, offers),
                       theirs = negotiate(twins[__i__][1], input, offers);
    /* videoconvert keeps the light level on PQ that it has labelled as SDR, where it is false. */
    if (theirs && is_pq(input) && !is_pq(theirs))
      gst_structure_remove_field(gst_caps_get_structure(theirs, 0), "content-light-level");
    /* It also keeps PQ at 8 bits, where the suite `colorimetry` says what we do. */
    if (ours && theirs && is_pq(theirs) && info_of(ours).finfo->depth[0] <= 8) {
      forget_colours(ours);
      forget_colours(theirs);
    }
    if (!ours || (theirs && !(size_depends_on_version(input, theirs) || size_is_our_own(input, ours, theirs)
                                  ? equal_but_for_size(ours, theirs)
                                  : gst_caps_is_equal(ours, theirs))))
      fail("from %s\nwith %s\nwe chose %s\nand not %s", gst_caps_to_string(input), gst_caps_to_string(offers),
           gst_caps_to_string(ours), gst_caps_to_string(theirs));
    compared += theirs != NULL;
  }
  fail_unless(compared > OFFERS * 3 / 4, "only %u could be compared", compared);
}
GST_END_TEST

GST_START_TEST(converted_caps_name_their_siting)
{
  g_autoptr(Rig) small = rig_start_small(KERNELS), large = rig_start(KERNELS, "BGRx", "NV12", 16, 720);
  g_autoptr(GstCaps) centred = gst_pad_get_current_caps(small->output),
                     cosited = gst_pad_get_current_caps(large->output);

  fail_unless_equals_string(gst_structure_get_string(gst_caps_get_structure(centred, 0), "chroma-site"), "jpeg");
  fail_unless_equals_string(gst_structure_get_string(gst_caps_get_structure(cosited, 0), "chroma-site"), "mpeg2");
}
GST_END_TEST

GST_START_TEST(an_axis_that_keeps_its_subsampling_keeps_its_siting)
{
  static const struct {
    const char *in;
    int height;
    const char *offer, *site;
  } cases[] = {
      {"A420/bt709/mpeg2", 64, "format=I420", "mpeg2"},
      {"I420/bt709/jpeg", 720, "format=AV12", "jpeg"},
      {"YUY2/bt709/jpeg", 720, "format=NV12", "jpeg"},
      {"I420/bt709/cosited", 64, "format=UYVY", "mpeg2"},
      {"NV12", 720, "format=NV12,height=360", "mpeg2"},
      {"NV12", 360, "format=I420,height=720", "jpeg"},
      {"NV12", 720, "format=I420,chroma-site={cosited,jpeg,mpeg2}", "mpeg2"},
      {"NV12", 720, "format=I420,chroma-site={cosited,jpeg}", "cosited"},
      {"Y41B/bt709/jpeg", 720, "format=I420", "mpeg2"},
  };
  static const Pose no_device[] = {{"Empty", NULL, 0, FALSE}};

  faulty_pose(no_device, G_N_ELEMENTS(no_device));
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Rig) rig = rig_new("clcscscale");
    g_autofree char *offer = g_strconcat("video/x-raw,", cases[i].offer, NULL);
    gst_harness_set_caps(rig->harness, make_caps(cases[i].in, 64, cases[i].height, NULL), gst_caps_from_string(offer));
    end_tags(rig->harness);
    g_autoptr(GstCaps) chosen = gst_pad_get_current_caps(rig->output);
    const char *site = gst_structure_get_string(gst_caps_get_structure(chosen, 0), "chroma-site");
    fail_unless(g_strcmp0(site, cases[i].site) == 0, "%s to %s got the siting %s", cases[i].in, offer, site);
  }
}
GST_END_TEST

/* GStreamer has this format from 1.24. Run that with a plugin from 1.22 to test the difference. */
GST_START_TEST(drm_frames_pass_through_where_gstreamer_knows_them)
{
  g_autoptr(GstCaps) caps =
      gst_caps_from_string("video/x-raw(memory:DMABuf),format=DMA_DRM,drm-format=NV12:0x0100000000000002,"
                           "width=64,height=64,framerate=30/1");
  g_autoptr(Rig) rig = rig_new(twins[__i__][0]);
  gboolean known = gst_video_format_from_string("DMA_DRM") != GST_VIDEO_FORMAT_UNKNOWN;

  fail_unless(gst_pad_peer_query_accept_caps(rig->harness->srcpad, caps) == known);
  if (!known)
    return;
  gst_harness_set_src_caps(rig->harness, gst_caps_ref(caps));
  g_autoptr(GstBuffer) input = gst_buffer_new_allocate(NULL, 1, NULL),
                       output = gst_harness_push_and_pull(rig->harness, gst_buffer_ref(input));
  fail_unless(output == input);
}
GST_END_TEST

GST_START_TEST(equal_caps_pass_through_without_a_device)
{
  static const char *const features[] = {"", "(memory:DMABuf)", "(memory:GLMemory,meta:Other)"};

  for (gsize i = 0; i < 2 * G_N_ELEMENTS(features); i++) {
    g_autoptr(Rig) rig = rig_new(twins[i % 2][0]);
    g_autofree char *text =
        g_strdup_printf("video/x-raw%s,format=NV12,width=64,height=48,framerate=1/1", features[i / 2]);
    g_autoptr(GstCaps) caps = gst_caps_from_string(text);
    g_autoptr(GstBuffer) input = gst_buffer_new_allocate(NULL, 1, NULL);
    gst_harness_set_src_caps(rig->harness, gst_caps_ref(caps));
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, gst_buffer_ref(input));
    g_autoptr(GstCaps) out = gst_pad_get_current_caps(rig->output);
    fail_unless(output == input && gst_caps_is_strictly_equal(out, caps));
    fail_unless(element_says(rig->element, "backend", "passthrough") && element_count(rig->element, "frames") == 1);
  }
  fail_unless_equals_uint64(faulty_calls(NULL), 0);
}
GST_END_TEST

static GParamSpec **list_properties(const char *factory, guint *count)
{
  g_autoptr(GstElement) element = gst_object_ref_sink(gst_element_factory_make(factory, NULL));

  return g_object_class_list_properties(G_OBJECT_GET_CLASS(element), count);
}

/* The type, default and allowed values. */
static char *describe_property(GParamSpec *spec)
{
  const GValue *value = g_param_spec_get_default_value(spec);
  g_autofree char *fallback = G_VALUE_HOLDS_BOXED(value) ? g_strdup("none") : gst_value_serialize(value);
  GString *text = g_string_new(g_type_name(G_TYPE_FUNDAMENTAL(spec->value_type)));

  g_string_append_printf(text, " %s", fallback);
  if (G_IS_PARAM_SPEC_DOUBLE(spec))
    g_string_append_printf(text, " %g %g", G_PARAM_SPEC_DOUBLE(spec)->minimum, G_PARAM_SPEC_DOUBLE(spec)->maximum);
  if (G_IS_PARAM_SPEC_UINT(spec))
    g_string_append_printf(text, " %u %u", G_PARAM_SPEC_UINT(spec)->minimum, G_PARAM_SPEC_UINT(spec)->maximum);
  for (const GEnumValue *v = G_IS_PARAM_SPEC_ENUM(spec) ? G_PARAM_SPEC_ENUM(spec)->enum_class->values : NULL;
       v && v->value_nick; v++)
    g_string_append_printf(text, " %d=%s", v->value, v->value_nick);
  return g_string_free(text, FALSE);
}

GST_START_TEST(every_property_of_gstreamers_is_ours_too)
{
  g_autoptr(GstElement) element = gst_object_ref_sink(gst_element_factory_make(twins[__i__][0], NULL));
  guint count;
  g_autofree GParamSpec **theirs = list_properties(twins[__i__][1], &count);

  fail_unless(count > 12);
  for (guint i = 0; i < count; i++) {
    GParamSpec *ours = g_object_class_find_property(G_OBJECT_GET_CLASS(element), theirs[i]->name);
    fail_unless(ours, "%s is missing", theirs[i]->name);
    g_autofree char *one = describe_property(ours), *other = describe_property(theirs[i]);
    /* GStreamer's default method skips pixels, and it has no `area`. */
    gboolean is_method = g_str_equal(ours->name, "method");
    g_autofree char *wanted = is_method ? g_strconcat(strstr(other, " 0="), " 10=area", NULL) : g_strdup(other);
    fail_unless_equals_string(is_method ? strstr(one, " 0=") : one, wanted);
  }
}
GST_END_TEST

static char *default_as_typed(GstElement *element, GParamSpec *spec)
{
  g_auto(GValue) value = G_VALUE_INIT;

  g_object_get_property(G_OBJECT(element), spec->name, &value);
  if (!(spec->flags & G_PARAM_WRITABLE) || G_VALUE_HOLDS_STRING(&value) || G_VALUE_HOLDS_BOXED(&value))
    return g_strdup("none");
  if (g_str_has_suffix(spec->name, "-color"))
    return g_strdup_printf("`0x%08x`", g_value_get_uint(&value));
  if (GST_VALUE_HOLDS_ARRAY(&value)) {
    GString *list = g_string_new("`<");
    for (guint i = 0; i < gst_value_array_get_size(&value); i++)
      g_string_append_printf(list, "%s%g", i > 0 ? "," : "", g_value_get_double(gst_value_array_get_value(&value, i)));
    return g_string_free(g_string_append(list, ">`"), FALSE);
  }
  g_autofree char *text = gst_value_serialize(&value);
  return g_strdup_printf("`%s`", text);
}

GST_START_TEST(the_property_reference_is_true)
{
  g_autofree char *manual = read_source_file("docs/properties.md");
  g_autoptr(GstElement) element = gst_object_ref_sink(gst_element_factory_make("clcsctensor", NULL));
  g_auto(GStrv) rows = g_regex_split_simple("^\\| `[a-z-]+` \\| [^|]+ \\| (?:start|any time|read only) \\|", manual,
                                            G_REGEX_MULTILINE, 0);
  guint count, own = 0;
  g_autofree GParamSpec **specs = list_properties("clcsctensor", &count);

  for (guint i = 0; i < count; i++) {
    GParamSpec *spec = specs[i];
    if (!g_str_has_prefix(g_type_name(spec->owner_type), "GstClcsc"))
      continue;
    g_autofree char *initial = default_as_typed(element, spec);
    g_autofree char *start = g_strdup_printf("\n| `%s` | %s | %s |", spec->name, initial,
                                             spec->flags & GST_PARAM_MUTABLE_PLAYING ? "any time"
                                             : spec->flags & GST_PARAM_MUTABLE_READY ? "start"
                                                                                     : "read only");
    const char *row = strstr(manual, start);
    fail_unless(row, "no row starts with %s", start);
    for (const GEnumValue *v = G_IS_PARAM_SPEC_ENUM(spec) ? G_PARAM_SPEC_ENUM(spec)->enum_class->values : NULL;
         v && v->value_nick; v++) {
      g_autofree char *nick = g_strdup_printf("`%s`", v->value_nick);
      fail_unless(g_strstr_len(row, (gssize)strcspn(row + 1, "\n"), nick), "%s lacks %s", spec->name, nick);
    }
    own++;
  }
  fail_unless_equals_uint64(g_strv_length(rows) - 1, own);
}
GST_END_TEST

void add_negotiation_tests(TCase *tests)
{
  tcase_add_loop_test(tests, caps_are_chosen_as_gstreamer_chooses_them, 0, G_N_ELEMENTS(twins));
  tcase_add_test(tests, converted_caps_name_their_siting);
  tcase_add_test(tests, an_axis_that_keeps_its_subsampling_keeps_its_siting);
  tcase_add_loop_test(tests, drm_frames_pass_through_where_gstreamer_knows_them, 0, G_N_ELEMENTS(twins));
  tcase_add_test(tests, equal_caps_pass_through_without_a_device);
  tcase_add_loop_test(tests, every_property_of_gstreamers_is_ours_too, 0, G_N_ELEMENTS(twins));
  tcase_add_test(tests, the_property_reference_is_true);
}

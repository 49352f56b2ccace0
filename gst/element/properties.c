/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The elements' properties. */
#include "element.h"

#include "balance.h"
#include "enums.h"
#include "graph/grading.h"

/* No property has G_PARAM_CONSTRUCT. It would overwrite what a stand-in has set, and some properties override the
 * environment or a task pool merely by being set. */
#define AT_START (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)
#define ANY_TIME (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)
#define ANIMATED (ANY_TIME | GST_PARAM_CONTROLLABLE)

#define LEAVES_DEVICE "leaves the device, for GstVideoConverter on the CPU"
#define SCALER_ONLY ". For clcscscale; clcsc ignores it"
#define LEVEL_INPUTS " in RGB, grey or Bayer input; -1 follows the caps"
#define CROP_SIDES " of the picture: upright with video-direction=auto, and otherwise as it is stored"

enum { MOST_IN_FLIGHT = 8 };

// clang-format off
enum {
  PROP_DEVICE_TYPE = 1, PROP_PLATFORM, PROP_DEVICE_NAME, PROP_DEVICE_INDEX, PROP_PINNED_MEMORY, PROP_MAX_IN_FLIGHT,
  PROP_FALLBACK, PROP_N_THREADS, PROP_CONVERTER_CONFIG,
  PROP_METHOD, PROP_ADD_BORDERS, PROP_ENVELOPE, PROP_SHARPNESS, PROP_SHARPEN, PROP_GAMMA_MODE,
  /* Those that only matter to colour. gamma-mode matters to scaling too. */
  PROP_DITHER, PROP_DITHER_QUANTIZATION, PROP_CHROMA_RESAMPLER, PROP_ALPHA_MODE, PROP_ALPHA_VALUE, PROP_CHROMA_MODE,
  PROP_MATRIX_MODE, PROP_PRIMARIES_MODE, PROP_BACKGROUND_COLOR, PROP_INPUT_COLORIMETRY, PROP_SDR_WHITE,
  PROP_HDR_TONE_MAPPING, PROP_HDR_PEAK, PROP_BLACK_LEVEL, PROP_WHITE_LEVEL, PROP_WHITE_BALANCE, PROP_COLOR_MATRIX,
  PROP_LUT_FILE, PROP_BRIGHTNESS, PROP_CONTRAST, PROP_HUE, PROP_SATURATION,
  /* Those that clcscscale adds. */
  PROP_BORDER_COLOR, PROP_VIDEO_DIRECTION, PROP_CROP_LEFT, PROP_CROP_RIGHT, PROP_CROP_TOP, PROP_CROP_BOTTOM,
  PROP_CROP_TO_FIT, PROP_DEINTERLACE, PROP_FIELDS, PROP_FIELD_ORDER,
  /* Those that clcsctensor adds. */
  PROP_WIDTH, PROP_HEIGHT, PROP_LAYOUT, PROP_CHANNELS, PROP_DATA_TYPE, PROP_REGIONS, PROP_BATCH_SIZE, PROP_MEAN,
  PROP_STD,
  /* The only one that has no field. */
  PROP_STATS,
};
// clang-format on

/* Each property's description, and where its value lies in GstClcscProperties. */
static GParamSpec *specs[PROP_STATS];
static gsize offsets[PROP_STATS];

/* `type` and what follows it are those of g_param_spec_TYPE(). */
#define INSTALL(ID, field, type, ...) INSTALL_SPEC(ID, field, g_param_spec_##type(__VA_ARGS__))
#define INSTALL_SPEC(ID, field, spec)                                                                                  \
  (offsets[PROP_##ID] = offsetof(GstClcscProperties, field), specs[PROP_##ID] = (spec),                                \
   g_object_class_install_property(klass, PROP_##ID, specs[PROP_##ID]))

static void install_device_properties(GObjectClass *klass)
{
  INSTALL(DEVICE_TYPE, choice.type, enum, "device-type", "Device type", "The kind of OpenCL device to use",
          gst_clcsc_device_type_get_type(), GST_CLCSC_DEVICE_TYPE_AUTO, AT_START);
  INSTALL(PLATFORM, choice.platform, string, "platform", "Platform", "Part of the OpenCL platform's name or vendor",
          NULL, AT_START);
  INSTALL(DEVICE_NAME, choice.name, string, "device-name", "Device name", "Part of the OpenCL device's name", NULL,
          AT_START);
  INSTALL(DEVICE_INDEX, choice.index, uint, "device-index", "Device index", "Which of the matching devices to use", 0,
          G_MAXINT, 0, AT_START);
  INSTALL(PINNED_MEMORY, pinned_memory, boolean, "pinned-memory", "Pinned memory",
          "Pin the memory that frames are transferred from and to", TRUE, AT_START);
  INSTALL(MAX_IN_FLIGHT, max_in_flight, uint, "max-in-flight", "Frames in flight",
          "The most frames that overlap while the stream waits for the device", 1, MOST_IN_FLIGHT, 3, AT_START);
  INSTALL(FALLBACK, fallback, boolean, "fallback", "Fallback",
          "Where OpenCL cannot be used, warn and convert on the CPU instead of failing", TRUE, AT_START);
}

static void install_colour_properties(GObjectClass *klass)
{
  INSTALL(DITHER, options.dither, enum, "dither", "Dither",
          "How to dither where depth is lost. Any value but none and bayer " LEAVES_DEVICE,
          GST_TYPE_VIDEO_DITHER_METHOD, GST_VIDEO_DITHER_BAYER, ANY_TIME);
  INSTALL(DITHER_QUANTIZATION, options.dither_quantization, uint, "dither-quantization", "Dither quantization",
          "The step between dithered values. A value above 1 " LEAVES_DEVICE, 0, G_MAXUINT, 1, ANY_TIME);
  INSTALL(CHROMA_RESAMPLER, options.chroma_resampler, enum, "chroma-resampler", "Chroma resampler",
          "The filter for chroma. Any value but linear " LEAVES_DEVICE, GST_TYPE_VIDEO_RESAMPLER_METHOD,
          GST_VIDEO_RESAMPLER_METHOD_LINEAR, ANY_TIME);
  INSTALL(ALPHA_MODE, options.alpha_mode, enum, "alpha-mode", "Alpha mode",
          "Whether alpha is copied, set to alpha-value or multiplied by it", GST_TYPE_VIDEO_ALPHA_MODE,
          GST_VIDEO_ALPHA_MODE_COPY, ANY_TIME);
  INSTALL(ALPHA_VALUE, options.alpha_value, double, "alpha-value", "Alpha value",
          "The value for alpha-mode, and for input without alpha", 0, 1, 1, ANY_TIME);
  INSTALL(CHROMA_MODE, options.chroma_mode, enum, "chroma-mode", "Chroma mode",
          "In which directions chroma is filtered", GST_TYPE_VIDEO_CHROMA_MODE, GST_VIDEO_CHROMA_MODE_FULL, ANY_TIME);
  INSTALL(MATRIX_MODE, options.matrix_mode, enum, "matrix-mode", "Matrix mode", "Which side's colour matrix is used",
          GST_TYPE_VIDEO_MATRIX_MODE, GST_VIDEO_MATRIX_MODE_FULL, ANY_TIME);
  INSTALL(GAMMA_MODE, options.gamma_mode, enum, "gamma-mode", "Gamma mode",
          "Whether one SDR transfer function is converted to another, and scaling is done in linear light. With a "
          "logarithmic one, remap " LEAVES_DEVICE,
          GST_TYPE_VIDEO_GAMMA_MODE, GST_VIDEO_GAMMA_MODE_NONE, ANY_TIME);
  INSTALL(PRIMARIES_MODE, options.primaries_mode, enum, "primaries-mode", "Primaries mode",
          "Whether primaries that are nearly alike are converted too. Wide gamuts always are",
          GST_TYPE_VIDEO_PRIMARIES_MODE, GST_VIDEO_PRIMARIES_MODE_NONE, ANY_TIME);
  INSTALL(BACKGROUND_COLOR, options.background_color, uint, "background-color", "Background colour",
          "The colour that the picture is laid over, as 0xAARRGGBB in sRGB", 0, G_MAXUINT32, 0, ANY_TIME);
  INSTALL(INPUT_COLORIMETRY, options.input_colorimetry, string, "input-colorimetry", "Input colorimetry",
          "Replaces the colorimetry of the input's caps, as bt709 or 2:3:5:1. A 0 keeps that part of the input's", NULL,
          ANY_TIME);
  INSTALL(SDR_WHITE, options.sdr_white, double, "sdr-white", "SDR white",
          "The light of SDR's white in cd/m2, on the way to or from HDR", 50, 1000, GST_CLCSC_SDR_WHITE, ANY_TIME);
  INSTALL(HDR_TONE_MAPPING, options.hdr_tone_mapping, boolean, "hdr-tone-mapping", "HDR tone mapping",
          "Make BT.709 SDR of HDR and wide gamuts, even where downstream would take them", FALSE, ANY_TIME);
  INSTALL(HDR_PEAK, options.hdr_peak, double, "hdr-peak", "HDR peak",
          "The peak of PQ or HLG input in cd/m2; 0 takes that of PQ from the caps, and otherwise 1000", 0, 10000, 0,
          ANY_TIME);
}

static GParamSpec *list_spec(const char *name, const char *nick, const char *blurb)
{
  GParamSpec *item = g_param_spec_double("value", "Value", "One of the list", -G_MAXDOUBLE, G_MAXDOUBLE, 0, ANY_TIME);

  return gst_param_spec_array(name, nick, blurb, item, ANY_TIME);
}

static void install_grading_properties(GObjectClass *klass)
{
  INSTALL(BLACK_LEVEL, options.correction.black_level, int, "black-level", "Black level",
          "The code value of black" LEVEL_INPUTS, -1, G_MAXINT, -1, ANY_TIME);
  INSTALL(WHITE_LEVEL, options.correction.white_level, int, "white-level", "White level",
          "The code value of white" LEVEL_INPUTS, -1, G_MAXINT, -1, ANY_TIME);
  INSTALL_SPEC(WHITE_BALANCE, options.correction.gains,
               list_spec("white-balance", "White balance", "Gains for red, green and blue, or one for all"));
  INSTALL_SPEC(
      COLOR_MATRIX, options.correction.matrix,
      list_spec("color-matrix", "Colour matrix", "Mixes red, green and blue after the gains: nine numbers, by rows"));
  INSTALL(LUT_FILE, lut_file, string, "lut-file", "LUT file",
          "A .cube file, whose LUT takes the input's colours to the output's", NULL, ANY_TIME);
  INSTALL(BRIGHTNESS, options.balance.brightness, double, "brightness", "Brightness",
          "Added to luma, as in videobalance", -1, 1, 0, ANIMATED);
  INSTALL(CONTRAST, options.balance.contrast, double, "contrast", "Contrast", "Multiplies luma", 0, 2, 1, ANIMATED);
  INSTALL(HUE, options.balance.hue, double, "hue", "Hue", "Turns chroma; 1 is half a turn", -1, 1, 0, ANIMATED);
  INSTALL(SATURATION, options.balance.saturation, double, "saturation", "Saturation", "Multiplies chroma", 0, 2, 1,
          ANIMATED);
}

/* videoconvert has these too, without using them, so pipelines that name them must keep parsing. */
static void install_scaling_properties(GObjectClass *klass)
{
  INSTALL(METHOD, options.method, enum, "method", "Method", "The filter for scaling" SCALER_ONLY,
          gst_clcsc_method_get_type(), GST_CLCSC_METHOD_BILINEAR2, ANY_TIME);
  INSTALL(ADD_BORDERS, options.add_borders, boolean, "add-borders", "Add borders",
          "When scaling, keep the display aspect ratio with borders" SCALER_ONLY, TRUE, ANY_TIME);
  INSTALL(ENVELOPE, options.envelope, double, "envelope", "Envelope",
          "The lobes on each side of a sinc or Lanczos filter" SCALER_ONLY, 1, 5, 2, ANY_TIME);
  INSTALL(SHARPNESS, options.sharpness, double, "sharpness", "Sharpness",
          "Narrows a multi-tap filter above 1 and widens it below" SCALER_ONLY, 0.5, 1.5, 1, ANY_TIME);
  INSTALL(SHARPEN, options.sharpen, double, "sharpen", "Sharpen", "Extra sharpening for the Lanczos filter" SCALER_ONLY,
          0, 1, 0, ANY_TIME);
}

static void read_numbers(const GstClcscNumbers *numbers, GValue *list)
{
  for (guint i = 0; i < MIN(numbers->count, G_N_ELEMENTS(numbers->at)); i++) {
    GValue item = G_VALUE_INIT;
    g_value_set_double(g_value_init(&item, G_TYPE_DOUBLE), numbers->at[i]);
    gst_value_array_append_and_take_value(list, &item);
  }
}

static void write_numbers(GstClcscNumbers *numbers, const GValue *list)
{
  numbers->count = gst_value_array_get_size(list);
  for (guint i = 0; i < MIN(numbers->count, G_N_ELEMENTS(numbers->at)); i++)
    numbers->at[i] = g_value_get_double(gst_value_array_get_value(list, i));
}

static void read_field(gconstpointer field, GValue *value)
{
  if (GST_VALUE_HOLDS_ARRAY(value))
    read_numbers(field, value);
  else if (G_VALUE_HOLDS_ENUM(value))
    g_value_set_enum(value, *(const gint *)field);
  else if (G_VALUE_HOLDS_BOOLEAN(value))
    g_value_set_boolean(value, *(const gboolean *)field);
  else if (G_VALUE_HOLDS_INT(value))
    g_value_set_int(value, *(const gint *)field);
  else if (G_VALUE_HOLDS_UINT(value))
    g_value_set_uint(value, *(const guint *)field);
  else if (G_VALUE_HOLDS_DOUBLE(value))
    g_value_set_double(value, *(const gdouble *)field);
  else if (G_VALUE_HOLDS_STRING(value))
    g_value_set_string(value, *(char *const *)field);
  else
    g_value_set_boxed(value, *(GstStructure *const *)field);
}

static void write_field(gpointer field, const GValue *value)
{
  if (GST_VALUE_HOLDS_ARRAY(value)) {
    write_numbers(field, value);
  } else if (G_VALUE_HOLDS_ENUM(value)) {
    *(gint *)field = g_value_get_enum(value);
  } else if (G_VALUE_HOLDS_BOOLEAN(value)) {
    *(gboolean *)field = g_value_get_boolean(value);
  } else if (G_VALUE_HOLDS_INT(value)) {
    *(gint *)field = g_value_get_int(value);
  } else if (G_VALUE_HOLDS_UINT(value)) {
    *(guint *)field = g_value_get_uint(value);
  } else if (G_VALUE_HOLDS_DOUBLE(value)) {
    *(gdouble *)field = g_value_get_double(value);
  } else if (G_VALUE_HOLDS_STRING(value)) {
    g_free(*(char **)field);
    *(char **)field = g_value_dup_string(value);
  } else {
    gst_structure_take(field, g_value_dup_boxed(value));
  }
}

static void write_defaults(GstClcscProperties *properties, guint first, guint last)
{
  for (guint id = first; id <= last; id++)
    write_field(G_STRUCT_MEMBER_P(properties, offsets[id]), g_param_spec_get_default_value(specs[id]));
}

/* GObject's default for a list is an empty one. */
static void write_colour_defaults(GstClcscProperties *properties)
{
  write_defaults(properties, PROP_DITHER, PROP_SATURATION);
  properties->options.correction.gains = (GstClcscNumbers){3, {1, 1, 1}};
  properties->options.correction.matrix = (GstClcscNumbers){9, {1, 0, 0, 0, 1, 0, 0, 0, 1}};
  gst_clcsc_grading_note_use(&properties->options);
}

void gst_clcsc_properties_init(GstClcscProperties *properties)
{
  write_defaults(properties, PROP_DEVICE_TYPE, PROP_GAMMA_MODE);
  write_colour_defaults(properties);
  properties->options.deinterlace = GST_CLCSC_DEINTERLACE_NEVER;
}

void gst_clcsc_properties_init_for_scaler(GstClcscProperties *properties)
{
  write_defaults(properties, PROP_BORDER_COLOR, PROP_FIELD_ORDER);
}

void gst_clcsc_properties_init_for_tensors(GstClcscProperties *properties)
{
  write_defaults(properties, PROP_WIDTH, PROP_BATCH_SIZE);
  properties->options.mean = (GstClcscNumbers){1, {0}};
  properties->options.std = (GstClcscNumbers){1, {1}};
}

void gst_clcsc_properties_reset_colour(GstClcscOptions *options)
{
  GstClcscProperties properties = {.options = *options};

  write_colour_defaults(&properties);
  gst_clcsc_lut_clear(&properties.options.lut);
  *options = properties.options;
}

static gboolean differs(gconstpointer field, const GValue *value)
{
  g_auto(GValue) old = G_VALUE_INIT;

  read_field(field, g_value_init(&old, G_VALUE_TYPE(value)));
  if (G_VALUE_HOLDS_BOXED(value) && (!g_value_get_boxed(&old) || !g_value_get_boxed(value)))
    return g_value_get_boxed(&old) != g_value_get_boxed(value);
  return gst_value_compare(&old, value) != GST_VALUE_EQUAL;
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstClcsc *self = GST_CLCSC(object);
  gpointer field = G_STRUCT_MEMBER_P(&self->properties, offsets[id]);

  /* The enum has it for sinks that take a matrix. videoflip refuses it in the same way. */
  if (id == PROP_VIDEO_DIRECTION && g_value_get_enum(value) == GST_VIDEO_ORIENTATION_CUSTOM) {
    GST_WARNING_OBJECT(self, "video-direction=custom is not supported, and is ignored");
    return;
  }
  if (id == PROP_LUT_FILE) {
    gst_clcsc_lut_file_set(self, g_value_get_string(value));
    return;
  }
  GST_OBJECT_LOCK(self);
  gboolean changes = differs(field, value);
  if ((spec->flags & GST_PARAM_MUTABLE_PLAYING) &&
      (changes || (id == PROP_N_THREADS && !self->properties.options.n_threads_given)))
    g_clear_pointer(&self->latest, gst_clcsc_options_unref);
  write_field(field, value);
  self->properties.choice.type_given |= id == PROP_DEVICE_TYPE;
  self->properties.choice.index_given |= id == PROP_DEVICE_INDEX;
  self->properties.options.n_threads_given |= id == PROP_N_THREADS;
  gst_clcsc_grading_note_use(&self->properties.options);
  GST_OBJECT_UNLOCK(self);
  if (changes && id >= PROP_BRIGHTNESS && id <= PROP_SATURATION)
    gst_clcsc_balance_announce(GST_COLOR_BALANCE(self), spec->name);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstClcsc *self = GST_CLCSC(object);

  if (id == PROP_STATS) {
    g_value_take_boxed(value, gst_clcsc_report_stats(&self->report));
    return;
  }
  GST_OBJECT_LOCK(self);
  read_field(G_STRUCT_MEMBER_P(&self->properties, offsets[id]), value);
  GST_OBJECT_UNLOCK(self);
}

void gst_clcsc_properties_install(GObjectClass *klass)
{
  klass->set_property = set_property;
  klass->get_property = get_property;
  gst_type_mark_as_plugin_api(gst_clcsc_device_type_get_type(), 0);
  gst_type_mark_as_plugin_api(gst_clcsc_method_get_type(), 0);
  install_device_properties(klass);
  install_colour_properties(klass);
  install_grading_properties(klass);
  install_scaling_properties(klass);
  INSTALL(N_THREADS, options.n_threads, uint, "n-threads", "Threads",
          "Threads for converting on the CPU; 0 is one a core. Until it is set, as many as the frame rate needs", 0,
          G_MAXUINT, 1, ANY_TIME);
  INSTALL(CONVERTER_CONFIG, options.converter_config, boxed, "converter-config", "Converter configuration",
          "Options for the conversion, in place of the other properties. Setting any " LEAVES_DEVICE,
          GST_TYPE_STRUCTURE, ANY_TIME);
  g_object_class_install_property(klass, PROP_STATS,
                                  g_param_spec_boxed("stats", "Statistics",
                                                     "The device in use, and counts since the start",
                                                     GST_TYPE_STRUCTURE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

void gst_clcsc_properties_install_for_scaler(GObjectClass *klass)
{
  klass->set_property = set_property;
  klass->get_property = get_property;
  INSTALL(BORDER_COLOR, options.border_color, uint, "border-color", "Border colour",
          "The borders' colour, as 0xAARRGGBB in sRGB", 0, G_MAXUINT32, 0xff000000, ANY_TIME);
  INSTALL(VIDEO_DIRECTION, options.direction, enum, "video-direction", "Video direction",
          "How to turn or flip the picture; auto follows the image-orientation tag", GST_TYPE_VIDEO_ORIENTATION_METHOD,
          GST_VIDEO_ORIENTATION_AUTO, ANIMATED);
  INSTALL(CROP_LEFT, options.crop_left, int, "crop-left", "Crop left", "Pixels to cut from the left" CROP_SIDES, 0,
          G_MAXINT, 0, ANIMATED);
  INSTALL(CROP_RIGHT, options.crop_right, int, "crop-right", "Crop right", "Pixels to cut from the right" CROP_SIDES, 0,
          G_MAXINT, 0, ANIMATED);
  INSTALL(CROP_TOP, options.crop_top, int, "crop-top", "Crop top", "Pixels to cut from the top" CROP_SIDES, 0, G_MAXINT,
          0, ANIMATED);
  INSTALL(CROP_BOTTOM, options.crop_bottom, int, "crop-bottom", "Crop bottom",
          "Pixels to cut from the bottom" CROP_SIDES, 0, G_MAXINT, 0, ANIMATED);
  INSTALL(CROP_TO_FIT, options.crop_to_fit, boolean, "crop-to-fit", "Crop to fit",
          "Keep the display aspect ratio by cutting from two sides, instead of adding borders", FALSE, ANY_TIME);
  INSTALL(DEINTERLACE, options.deinterlace, enum, "deinterlace", "Deinterlace", "When to make progressive frames",
          gst_clcsc_deinterlace_get_type(), GST_CLCSC_DEINTERLACE_AUTO, ANY_TIME);
  INSTALL(FIELDS, options.fields, enum, "fields", "Fields", "Which fields each become a frame, when deinterlacing",
          gst_clcsc_field_choice_get_type(), GST_CLCSC_FIELDS_AUTO, ANY_TIME);
  INSTALL(FIELD_ORDER, options.field_order, enum, "field-order", "Field order",
          "Which field of a frame is the earlier, when deinterlacing", gst_clcsc_field_order_get_type(),
          GST_CLCSC_ORDER_AUTO, ANY_TIME);
  for (guint id = PROP_DEINTERLACE; id <= PROP_FIELD_ORDER; id++)
    gst_type_mark_as_plugin_api(specs[id]->value_type, 0);
}

/* The sizes have no limit here, because GObject would only ignore a value beyond it. */
void gst_clcsc_properties_install_for_tensors(GObjectClass *klass)
{
  klass->set_property = set_property;
  klass->get_property = get_property;
  INSTALL(WIDTH, tensor.width, int, "width", "Width", "0 takes downstream's, or else the upright picture's", 0,
          G_MAXINT, 0, AT_START);
  INSTALL(HEIGHT, tensor.height, int, "height", "Height", "0 takes downstream's, or else the upright picture's", 0,
          G_MAXINT, 0, AT_START);
  INSTALL(LAYOUT, tensor.layout, enum, "layout", "Layout", "The order of the dimensions, from the outermost in",
          gst_clcsc_tensor_layout_get_type(), GST_CLCSC_NCHW, AT_START);
  INSTALL(CHANNELS, tensor.channels, enum, "channels", "Channels", "The channels, in their order",
          gst_clcsc_channels_get_type(), GST_CLCSC_CHANNELS_RGB, AT_START);
  INSTALL(DATA_TYPE, tensor.data_type, enum, "data-type", "Data type", "The type of each value",
          gst_clcsc_data_type_get_type(), GST_CLCSC_TYPE_AUTO, AT_START);
  INSTALL(REGIONS, tensor.regions, enum, "regions", "Regions", "What each slot of a tensor shows",
          gst_clcsc_regions_get_type(), GST_CLCSC_REGIONS_FRAME, AT_START);
  INSTALL(BATCH_SIZE, tensor.slots, int, "batch-size", "Batch size", "The slots in each tensor, with regions=objects",
          1, G_MAXINT, 1, AT_START);
  INSTALL_SPEC(MEAN, options.mean,
               list_spec("mean", "Mean", "Subtracted from values of 0 to 1: one for each channel, or one for all"));
  INSTALL_SPEC(STD, options.std,
               list_spec("std", "Standard deviation", "Divides them after that: one for each channel, or one for all"));
  for (guint id = PROP_LAYOUT; id <= PROP_REGIONS; id++)
    gst_type_mark_as_plugin_api(specs[id]->value_type, 0);
}

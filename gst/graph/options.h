/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the user asked of a conversion, beyond the caps. The fields mirror videoconvertscale's properties. */
#pragma once

#include "cube-file.h"
#include <gst/video/video.h>

/* In cd/m2, from ITU-R BT.2408. */
#define GST_CLCSC_SDR_WHITE 203

typedef enum {
  GST_CLCSC_METHOD_NEAREST,
  GST_CLCSC_METHOD_BILINEAR,
  GST_CLCSC_METHOD_4TAP,
  GST_CLCSC_METHOD_LANCZOS,
  GST_CLCSC_METHOD_BILINEAR2,
  GST_CLCSC_METHOD_SINC,
  GST_CLCSC_METHOD_HERMITE,
  GST_CLCSC_METHOD_SPLINE,
  GST_CLCSC_METHOD_CATROM,
  GST_CLCSC_METHOD_MITCHELL,
  GST_CLCSC_METHOD_AREA,
} GstClcscMethod;

/* Their names, in that order. */
extern const GEnumValue gst_clcsc_methods[];

typedef enum {
  GST_CLCSC_DEINTERLACE_AUTO,
  GST_CLCSC_DEINTERLACE_ALWAYS,
  GST_CLCSC_DEINTERLACE_NEVER
} GstClcscDeinterlace;
typedef enum { GST_CLCSC_FIELDS_AUTO, GST_CLCSC_FIELDS_FIRST, GST_CLCSC_FIELDS_ALL } GstClcscFieldChoice;
typedef enum { GST_CLCSC_ORDER_AUTO, GST_CLCSC_ORDER_TOP_FIRST, GST_CLCSC_ORDER_BOTTOM_FIRST } GstClcscFieldOrder;

/* A list as the user gave it. Of one that is too long, only the count is sure to be there. */
typedef struct {
  guint count;
  gdouble at[16];
} GstClcscNumbers;

/* One value stands for every channel. */
static inline gdouble gst_clcsc_number_for(const GstClcscNumbers *list, gint channel)
{
  return list->at[list->count > 1 ? channel : 0];
}

/* Before the change of transfer and gamut: levels, then gains, then a matrix. An empty list changes nothing. */
typedef struct {
  gboolean sets_levels, mixes;   /* whether the levels are in use, and the lists */
  gint black_level, white_level; /* the input's code values, or -1 for those that its caps imply */
  GstClcscNumbers gains, matrix;
} GstClcscCorrection;

/* After it. */
typedef struct {
  gboolean in_use; /* it may be so at the defaults too, if a controller is only passing through them */
  gdouble brightness, contrast, hue, saturation;
} GstClcscBalance;

typedef struct {
  GstVideoDitherMethod dither;
  guint dither_quantization;
  GstVideoResamplerMethod chroma_resampler;
  GstVideoAlphaMode alpha_mode;
  gdouble alpha_value;
  GstVideoChromaMode chroma_mode;
  GstVideoMatrixMode matrix_mode;
  GstVideoGammaMode gamma_mode;
  GstVideoPrimariesMode primaries_mode;

  char *input_colorimetry; /* may be NULL. Graphs get an input that has it already */
  gboolean hdr_tone_mapping;
  guint background_color;      /* 0xAARRGGBB; there is none if it is transparent */
  gdouble hdr_peak, sdr_white; /* in cd/m2; a peak of 0 takes `peak_in_caps` */

  GstClcscCorrection correction;
  GstClcscLut lut;
  GstClcscBalance balance;

  GstClcscMethod method;
  gdouble envelope, sharpness, sharpen;
  gboolean add_borders;
  guint border_color; /* 0xAARRGGBB */

  GstVideoOrientationMethod direction; /* never `auto` or `custom` in a copy */
  gint crop_left, crop_right, crop_top, crop_bottom;
  GstVideoOrientationMethod crop_view; /* those are the sides of the picture as it would be after this turn */
  gboolean crop_to_fit;

  GstClcscDeinterlace deinterlace;
  GstClcscFieldChoice fields;
  GstClcscFieldOrder field_order;

  GstClcscNumbers mean, std; /* for a tensor */

  guint n_threads;
  gboolean n_threads_given;       /* otherwise a shared task pool decides, or else the time that frames take */
  GstStructure *converter_config; /* may be NULL */

  /* These are no properties. The element sets them. */
  GstTaskPool *task_pool;  /* the application's, or NULL */
  gdouble peak_in_caps;    /* what the input's HDR metadata says, or 0 */
  gboolean resizes;        /* the output may have any size, and borders */
  gboolean crops;          /* crop metas are applied */
  gboolean scales_objects; /* the output is a tensor with a slot for each object in the picture */
  gboolean lays_overlays;  /* only a graph's own copy has this, for frames that come with some */
  gboolean animated;       /* a controller sets the crop or the direction, so no frame passes through */
  gint meta_size[2];       /* by axis: of the frame's crop meta, if that is not the caps' size; otherwise 0 */
  gboolean picks_size[2];  /* by axis: downstream left the length to the element */
  gboolean stands_in;      /* for a stock element: the program asked for no device, and expects that element's caps */
} GstClcscOptions;

/* Frees what options that are not counted point to. */
void gst_clcsc_options_clear(GstClcscOptions *options);

/* A counted copy, for frames to hold. Once it is shared it never changes, so equal pointers mean equal options. */
GstClcscOptions *gst_clcsc_options_copy(const GstClcscOptions *from);
void gst_clcsc_options_unref(GstClcscOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstClcscOptions, gst_clcsc_options_unref)

/* Points `*old`, which may be NULL, at a new reference to `options`. */
void gst_clcsc_options_replace(GstClcscOptions **old, GstClcscOptions *options);

/* Whether the picture may land anywhere but on the pixels that it came from. */
static inline gboolean gst_clcsc_options_move_picture(const GstClcscOptions *options)
{
  return options->resizes || options->crops;
}

static inline gboolean gst_clcsc_options_relabel(const GstClcscOptions *options)
{
  return options->input_colorimetry && *options->input_colorimetry;
}

/* Whether HDR and wide gamuts become BT.709 even where downstream would take them. */
static inline gboolean gst_clcsc_options_prefer_sdr(const GstClcscOptions *options)
{
  return options->hdr_tone_mapping || options->lut.entries;
}

static inline gboolean gst_clcsc_options_have_background(const GstClcscOptions *options)
{
  return options->background_color >> 24 != 0;
}

static inline gboolean gst_clcsc_options_cut(const GstClcscOptions *options)
{
  return options->crop_left || options->crop_right || options->crop_top || options->crop_bottom;
}

/* Whether the properties turn or cut every frame. */
static inline gboolean gst_clcsc_options_turn_or_cut(const GstClcscOptions *options)
{
  return gst_clcsc_options_cut(options) ||
         (options->direction != GST_VIDEO_ORIENTATION_IDENTITY && options->direction != GST_VIDEO_ORIENTATION_AUTO);
}

/* Whether the options ask for what cannot be done to memory that only passes through. The balance is left out: a
 * player's slider must not end the stream. */
static inline gboolean gst_clcsc_options_force_conversion(const GstClcscOptions *options)
{
  return gst_clcsc_options_turn_or_cut(options) || gst_clcsc_options_relabel(options) ||
         gst_clcsc_options_have_background(options) || options->deinterlace == GST_CLCSC_DEINTERLACE_ALWAYS ||
         options->correction.sets_levels || options->correction.mixes || options->lut.entries;
}

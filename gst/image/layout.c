/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GstVideoFormatInfo gives the planes, depths and subsampling. Its offsets and shifts are wrong or missing for a
 * quarter of the formats, so the bits are located by feeding the unpack function one set bit at a time. */
#include "layout.h"

#include "bayer.h"
#include "tensor.h"
#include <string.h>

enum {
  PROBE_PIXELS = 48,
  PROBE_SAMPLES = GST_CLCSC_MAX_GROUP_PIXELS + 1, /* a whole group and the start of the next */
  PROBE_BITS = 256,
  MAX_DEPTH = 16,
  ROW_BYTES = 512,
};

typedef struct {
  const GstVideoFormatInfo *format;
  _Alignas(16) guint8 rows[GST_VIDEO_MAX_PLANES][ROW_BYTES];
  _Alignas(16) guint16 unpacked[2 * PROBE_PIXELS * 4];
  gint source_bit[GST_VIDEO_MAX_COMPONENTS][PROBE_SAMPLES][MAX_DEPTH];
} Probe;

static void unpack(Probe *probe)
{
  const gpointer data[] = {probe->rows[0], probe->rows[1], probe->rows[2], probe->rows[3]};
  const gint strides[] = {ROW_BYTES, ROW_BYTES, ROW_BYTES, ROW_BYTES};

  probe->format->unpack_func(probe->format, GST_VIDEO_PACK_FLAG_NONE, probe->unpacked, data, strides, 0, 0,
                             PROBE_PIXELS);
}

static guint unpacked_sample(const Probe *probe, gint c, gint index)
{
  guint bits = gst_video_format_get_info(probe->format->unpack_format)->bits;
  gint at = (index << probe->format->w_sub[c]) * 4 + (c + 1) % 4;
  guint value = bits == 8 ? ((const guint8 *)probe->unpacked)[at] : probe->unpacked[at];

  return value >> (bits - probe->format->depth[c]);
}

static void trace_bits(Probe *probe, const GstClcscLayout *layout)
{
  memset(probe->source_bit, -1, sizeof probe->source_bit);
  for (gint plane = 0; plane < layout->n_planes; plane++) {
    for (gint bit = 0; bit < PROBE_BITS; bit++) {
      probe->rows[plane][bit / 8] = (guint8)(1 << bit % 8);
      unpack(probe);
      probe->rows[plane][bit / 8] = 0;
      for (gint c = 0; c < layout->n_components; c++) {
        for (gint k = 0; layout->components[c].plane == plane && k < PROBE_SAMPLES; k++) {
          guint value = unpacked_sample(probe, c, k);
          if (value)
            probe->source_bit[c][k][g_bit_storage(value) - 1] = bit;
        }
      }
    }
  }
}

/* The byte in memory that holds byte `byte` of the little-endian words, and the other way round. */
static gint stored_byte(const GstClcscLayout *layout, gint byte)
{
  return layout->big_endian ? byte ^ (layout->word_bytes - 1) : byte;
}

static gint bit_in_words(const GstClcscLayout *layout, gint bit)
{
  return bit < 0 ? -1 : stored_byte(layout, bit / 8) * 8 + bit % 8;
}

static gboolean fits_group(const Probe *probe, GstClcscLayout *layout, gint plane, gint pixels)
{
  gint group_bits = 0;

  for (gint c = 0; c < layout->n_components; c++) {
    GstClcscComponent *component = &layout->components[c];
    gint samples = pixels / component->factor_x;
    if (component->plane != plane)
      continue;
    if (pixels % component->factor_x)
      return FALSE;
    gint step = probe->source_bit[c][samples][0] - probe->source_bit[c][0][0];
    if (step <= 0 || step > GST_CLCSC_MAX_GROUP_BYTES * 8 || step % (layout->word_bytes * 8) ||
        (group_bits && step != group_bits))
      return FALSE;
    group_bits = step;
    for (gint k = 0; k < samples; k++) {
      gint low = component->bits[k] = bit_in_words(layout, probe->source_bit[c][k][0]);
      gint high = bit_in_words(layout, probe->source_bit[c][k][component->depth - 1]);
      if (low < 0 || high != low + component->depth - 1 || high >= step ||
          low / (layout->word_bytes * 8) != high / (layout->word_bytes * 8))
        return FALSE;
    }
  }
  layout->groups[plane] = (GstClcscGroup){pixels, group_bits / 8};
  return group_bits > 0;
}

static gboolean find_groups(const Probe *probe, GstClcscLayout *layout)
{
  for (gint plane = 0; plane < layout->n_planes; plane++) {
    gint pixels = 1;
    while (!fits_group(probe, layout, plane, pixels))
      if (++pixels > GST_CLCSC_MAX_GROUP_PIXELS)
        return FALSE;
  }
  return TRUE;
}

static gboolean find_words(const Probe *probe, GstClcscLayout *layout)
{
  for (layout->word_bytes = 1; layout->word_bytes <= 4; layout->word_bytes *= 2)
    for (layout->big_endian = FALSE; layout->big_endian <= (layout->word_bytes > 1); layout->big_endian++)
      if (find_groups(probe, layout))
        return TRUE;
  return FALSE;
}

static gboolean agrees_on_noise(Probe *probe, const GstClcscLayout *layout)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (gint round = 0; round < 4; round++) {
    for (gint plane = 0; plane < layout->n_planes; plane++)
      for (gint i = 0; i < ROW_BYTES; i++)
        probe->rows[plane][i] = (guint8)g_rand_int(random);
    unpack(probe);
    for (gint c = 0; c < layout->n_components; c++)
      for (gint k = 0; k < PROBE_PIXELS / layout->components[c].factor_x; k++)
        if (gst_clcsc_layout_read(layout, probe->rows[layout->components[c].plane], c, k) !=
            unpacked_sample(probe, c, k))
          return FALSE;
  }
  return TRUE;
}

/* The kernels write whole groups, which some formats' rows are too short for. */
static gboolean rows_hold_whole_groups(const GstClcscLayout *layout)
{
  for (gint width = 1; width <= 2 * GST_CLCSC_MAX_GROUP_PIXELS; width++) {
    GstVideoInfo info;
    if (!gst_video_info_set_format(&info, layout->format->format, (guint)width, 4))
      return FALSE;
    for (gint plane = 0; plane < layout->n_planes; plane++)
      if (gst_clcsc_layout_row_bytes(layout, plane, width) > (gsize)info.stride[plane])
        return FALSE;
  }
  return TRUE;
}

static guint find_padding_bytes(const GstClcscLayout *layout)
{
  guint8 group[GST_CLCSC_MAX_GROUP_BYTES] = {0};
  guint padding = 0;

  for (gint c = 0; c < layout->n_components; c++)
    for (gint k = 0; layout->components[c].plane == 0 && k < layout->groups[0].pixels / layout->components[c].factor_x;
         k++)
      gst_clcsc_layout_write(layout, group, c, k, (1U << layout->components[c].depth) - 1);
  for (gint i = 0; i < layout->groups[0].bytes; i++)
    padding |= group[stored_byte(layout, i)] ? 0 : 1U << i;
  return padding;
}

/* Integer samples, with U and V alike and nothing else subsampled. */
static gboolean is_candidate(const GstVideoFormatInfo *format)
{
  if (!format->unpack_func || GST_VIDEO_FORMAT_INFO_IS_TILED(format) || GST_VIDEO_FORMAT_INFO_HAS_PALETTE(format) ||
      format->n_components == 0 || format->n_components == 2)
    return FALSE;
  guint unpacked_bits = gst_video_format_get_info(format->unpack_format)->bits;
  for (guint c = 0; c < format->n_components; c++) {
    gboolean chroma = gst_clcsc_is_chroma((gint)c);
    if (format->depth[c] < 1 || format->depth[c] > unpacked_bits || unpacked_bits > MAX_DEPTH ||
        format->w_sub[c] != (chroma ? MIN(format->w_sub[1], 2) : 0) ||
        format->h_sub[c] != (chroma ? MIN(format->h_sub[1], 2) : 0))
      return FALSE;
  }
  return TRUE;
}

gboolean gst_clcsc_layout_init(GstClcscLayout *layout, const GstVideoFormatInfo *format)
{
  Probe probe = {.format = format};

  *layout = (GstClcscLayout){format, (gint)format->n_planes, (gint)format->n_components};
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++)
    layout->chroma_factor[axis] = gst_clcsc_format_chroma_factor(format, axis);
  if (!is_candidate(format))
    return FALSE;
  for (gint c = 0; c < layout->n_components; c++)
    layout->components[c] = (GstClcscComponent){(gint)format->plane[c], (gint)format->depth[c], 1 << format->w_sub[c]};
  trace_bits(&probe, layout);
  if (!find_words(&probe, layout) || !agrees_on_noise(&probe, layout) || !rows_hold_whole_groups(layout))
    return FALSE;
  layout->padding_bytes = find_padding_bytes(layout);
  return TRUE;
}

const GstClcscLayout *gst_clcsc_layout_of(const GstVideoFormatInfo *format)
{
  static GMutex lock;
  static GHashTable *known;
  const GstClcscTensorFormat *tensor = gst_clcsc_tensor_format_of(format);
  const GstClcscBayerFormat *bayer = gst_clcsc_bayer_format_of(format);
  GstClcscLayout layout;

  if (tensor || bayer)
    return tensor ? &tensor->layout : &bayer->layout;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
  if (!known)
    known = g_hash_table_new(NULL, NULL);
  if (!g_hash_table_contains(known, format))
    g_hash_table_insert(known, (gpointer)format,
                        gst_clcsc_layout_init(&layout, format) ? g_memdup2(&layout, sizeof layout) : NULL);
  return g_hash_table_lookup(known, format);
}

GstClcscLayout gst_clcsc_layout_of_planes(const GstVideoFormatInfo *format, gint n_components, gboolean is_float)
{
  gint integer_bytes = format->depth[0] > 8 ? 2 : 1;
  GstClcscLayout layout = {format, n_components, n_components, .word_bytes = is_float ? 4 : integer_bytes,
                           .is_float = is_float};

  for (gint c = 0; c < n_components; c++) {
    layout.components[c] = (GstClcscComponent){c, (gint)format->depth[MIN((guint)c, format->n_components - 1)]};
    layout.groups[c].bytes = layout.word_bytes;
  }
  gst_clcsc_layout_subsample(&layout, gst_clcsc_format_chroma_factor(format, HORIZONTAL),
                             gst_clcsc_format_chroma_factor(format, VERTICAL));
  return layout;
}

void gst_clcsc_layout_subsample(GstClcscLayout *layout, gint factor_x, gint factor_y)
{
  layout->chroma_factor[HORIZONTAL] = factor_x;
  layout->chroma_factor[VERTICAL] = factor_y;
  for (gint c = 0; c < layout->n_components; c++) {
    GstClcscComponent *component = &layout->components[c];
    layout->groups[component->plane].pixels = component->factor_x = gst_clcsc_is_chroma(c) ? factor_x : 1;
  }
}

gboolean gst_clcsc_layout_is_chroma_plane(const GstClcscLayout *layout, gint plane)
{
  return layout->n_components > 1 && plane != layout->components[0].plane &&
         (plane == layout->components[1].plane || plane == layout->components[2].plane);
}

gint gst_clcsc_layout_plane_factor(const GstClcscLayout *layout, gint plane)
{
  return gst_clcsc_layout_is_chroma_plane(layout, plane) ? layout->chroma_factor[VERTICAL] : 1;
}

gint gst_clcsc_layout_group_width(const GstClcscLayout *layout)
{
  gint width = 1;

  for (gint plane = 0; plane < layout->n_planes; plane++)
    width = gst_clcsc_least_multiple(width, layout->groups[plane].pixels);
  return width;
}

gsize gst_clcsc_layout_row_bytes(const GstClcscLayout *layout, gint plane, gint width)
{
  return (gsize)gst_clcsc_divide_up(width, layout->groups[plane].pixels) * (gsize)layout->groups[plane].bytes;
}

static gint lowest_bit(const GstClcscLayout *layout, gint c, gint index)
{
  const GstClcscComponent *component = &layout->components[c];
  GstClcscGroup group = layout->groups[component->plane];
  gint samples = group.pixels / component->factor_x;

  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a group has a sample of each of its components.
  return index / samples * group.bytes * 8 + component->bits[index % samples];
}

guint gst_clcsc_layout_read(const GstClcscLayout *layout, const guint8 *row, gint c, gint index)
{
  gint low = lowest_bit(layout, c, index), depth = layout->components[c].depth;
  guint value = 0;

  for (gint byte = (low + depth - 1) / 8; byte >= low / 8; byte--)
    value = value << 8 | row[stored_byte(layout, byte)];
  return value >> low % 8 & ((1U << depth) - 1);
}

void gst_clcsc_layout_write(const GstClcscLayout *layout, guint8 *row, gint c, gint index, guint value)
{
  gint low = lowest_bit(layout, c, index);
  guint change = (gst_clcsc_layout_read(layout, row, c, index) ^ value) << low % 8;

  for (gint byte = low / 8; change; byte++, change >>= 8)
    row[stored_byte(layout, byte)] ^= (guint8)change;
}

gint gst_clcsc_format_chroma_factor(const GstVideoFormatInfo *format, Axis axis)
{
  return GST_VIDEO_FORMAT_INFO_IS_YUV(format) ? 1 << (axis == VERTICAL ? format->h_sub[1] : format->w_sub[1]) : 1;
}

gint gst_clcsc_format_plane_factor(const GstVideoFormatInfo *format, gint plane)
{
  gint components[GST_VIDEO_MAX_COMPONENTS];

  gst_video_format_info_component(format, (guint)plane, components);
  return components[0] < 0 ? 1 : 1 << format->h_sub[components[0]];
}

gboolean gst_clcsc_format_is_subsampled(const GstVideoFormatInfo *format)
{
  return gst_clcsc_format_chroma_factor(format, HORIZONTAL) * gst_clcsc_format_chroma_factor(format, VERTICAL) > 1;
}

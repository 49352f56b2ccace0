/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops along one row, where the back end in C spends its time. They are plain C for the compiler to vectorise, and
 * are built once for each instruction set. Every build gives the same bits. A loop's rows must not overlap. */
#pragma once

#include "graph/filter.h"
#include "graph/operation.h"

/* Where one component's samples lie in a row of little-endian words. */
typedef struct {
  gint step;  /* bytes from one group to the next */
  gint count; /* samples in a group */
  gint bits[GST_CLCSC_MAX_GROUP_PIXELS];
  gint word_bytes;
  gint max_code;
} GstClcscSampleLayout;

/* Whether each group is one word of 1, 2, 4 or 8 bytes, with one sample in it. Other layouts are not vectorised. */
static inline gboolean gst_clcsc_samples_are_words(const GstClcscSampleLayout *layout)
{
  return layout->count == 1 && layout->step <= 8 && (layout->step & (layout->step - 1)) == 0;
}

/* One component's code values for a row of the output. */
typedef struct {
  gint *at;
  gint width; /* of whole groups */
  GstClcscSampleLayout layout;
} GstClcscCodes;

/* A sum of rows: `offset` plus each row times its weight. */
typedef struct {
  gint count;
  const gfloat *const *rows;
  const gfloat *weights;
  gfloat offset;
} GstClcscRowSum;

/* The place of a row's first sample in its plane, which decides its dither. */
typedef struct {
  gint column, row;
} GstClcscDither;

typedef struct {
  /* From a format's bytes to code values, less `centre`. */
  void (*unpack)(gfloat *to, const guint8 *row, const GstClcscSampleLayout *layout, gint centre, gint width);

  /* Clamps the codes of `count` components, and adds them to the bytes of `others`. More than one must be words of one
   * size. It reads `to` as well, unless the samples are words. */
  void (*pack)(guint8 *to, const guint8 *others, const GstClcscCodes *components, gint count);

  /* These make two kinds of row easy for those, and undo that: big-endian words, and pixels of three bytes. */
  void (*swap_bytes)(guint8 *to, const guint8 *from, gint word_bytes, gint words);
  void (*widen_pixels)(guint8 *to, const guint8 *from, gint pixels);
  void (*narrow_pixels)(guint8 *to, const guint8 *from, gint pixels);

  /* A filter across rows, of 1 to TAPS_PER_SUM taps. The offset is added last. */
  void (*filter_rows)(gfloat *to, const GstClcscRowSum *sum, gint width);

  /* `samples` counts the subsampled side. They read up to three samples beyond each end of `from`. */
  void (*upsample)(gfloat *to, const gfloat *from, const ChromaWeights *weights, gint factor, gint samples);
  void (*downsample)(gfloat *to, const gfloat *from, const ChromaWeights *weights, gint factor, gint samples);

  void (*scale_horizontally)(gfloat *to, const gfloat *from, const GstClcscFilter *filter);

  /* In place. `alpha` may be NULL. */
  void (*run_operation)(gfloat *const rgb[3], const gfloat *alpha, const GstClcscOperation *operation, gint width);

  /* A row of the matrix, of up to three terms, which start from the offset. `dither` may be NULL. */
  void (*quantise)(gint *codes, const GstClcscRowSum *sum, const GstClcscDither *dither, gint width);

  /* The matrix in fixed point: all three components of RGB, or component `o` of YUV. */
  void (*fixed_to_rgb)(gint *const rgb[3], const gfloat *const yuv[3], const FixedMatrix *matrix, gint width);
  void (*fixed_from_rgb)(gint *codes, const gfloat *const rgb[3], const FixedMatrix *matrix, gint o, gint width);
} GstClcscLoops;

extern const GstClcscLoops gst_clcsc_loops_baseline, gst_clcsc_loops_x86_64_v3;

/* The fastest that this processor runs. */
static inline const GstClcscLoops *gst_clcsc_loops_choose(void)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma"))
    return &gst_clcsc_loops_x86_64_v3;
#endif
  return &gst_clcsc_loops_baseline;
}

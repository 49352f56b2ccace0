/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops along one row, where the back end in C spends its time. They are built once for each instruction set, and
 * every build gives the same bits. A loop's rows must not overlap. */
#pragma once

#include "graph/filter.h"
#include "graph/operation.h"
#include "image/frame.h"

enum {
  GST_CLCSC_LOOP_OVERRUN = 64, /* some loops go on to a multiple of this many samples, where they say so */
  GST_CLCSC_CACHE_LINE = 64,   /* in bytes */
  GST_CLCSC_MAX_SOURCES = 4,
  GST_CLCSC_MAX_PICKS = 32,
  GST_CLCSC_NO_BYTE = 0x80,
};

/* A row with a sample in each little-endian word. No sample crosses 4 bytes. */
typedef struct {
  gint bytes; /* 1, 2, 4 or 8; or 0 for a row of floats */
  gint shift, depth;
} GstClcscWords;

/* A sum of rows: `offset` plus each row times its weight.
 *
 * Memory is slow, so it should be busy all the time. The loops that make a row therefore each prefetch a *share* of the
 * frames' next rows as they go. */
typedef struct {
  gint count;
  const void *const *rows;
  const gfloat *weights;
  gfloat offset;
  GstClcscWords words;
  guint64 prefetches; /* a bit for each row that has a share `ahead` bytes further on */
  gssize ahead;
  gint shares; /* in a whole row */
} GstClcscRowSum;

/* A row of code values, and how a sum is rounded to them. */
typedef struct {
  guint16 *codes;
  gint max_code;
  gint shift; /* to the left, last of all */
  gboolean dithered;
  gint column, row;     /* the place of the first sample in its plane, which decides its dither */
  const guint8 *target; /* its share of the output */
  gint target_bytes;
} GstClcscCodes;

/* The rows of a shuffle. Each stride leads to a row that will soon be needed from memory, or is 0. */
typedef struct {
  guint8 *to;
  const guint8 *from[GST_CLCSC_MAX_SOURCES];
  gssize to_stride, strides[GST_CLCSC_MAX_SOURCES];
} GstClcscShuffleRows;

/* A shuffle's pattern repeats after a *unit*. */
typedef struct {
  gint to, from[GST_CLCSC_MAX_SOURCES];
} GstClcscUnitBytes;

/* A few units that make whole vectors. Each vector is put together from the bytes that it picks in some windows. */
typedef struct {
  GstClcscUnitBytes unit_bytes;
  gint units, vectors, picks_in_vector;
  gint sources[GST_CLCSC_MAX_PICKS]; /* of each of a vector's picks */
  const gint *windows;               /* for each vector, where each pick's starts */
  const void *table; /* aligned. For each vector: its constant bits, and then the indices of each pick */
} GstClcscShuffleStep;

/* One vector of a horizontal filter. Its `firsts` count from `start`, and WEIGHT_IN_VECTORS orders its weights. */
typedef struct {
  gint start;
  gint pattern;    /* where the filter's table has the firsts, followed by the weights; in words */
  gboolean halves; /* it lies within the filter's `halving` */
} GstClcscFilterVector;

typedef struct {
  gint count, taps;
  GstClcscFilterVector *vectors;
  gint *table; /* aligned */
} GstClcscVectorFilter;

typedef struct {
  gboolean to_rgb;
  gint width;
  FixedMatrix matrix;
  FixedLayout layout;
  GstClcscPlane rgb, yuv[3];
} GstClcscFixedPass;

/* Row `y` of a plane that is being deinterlaced, which has `rows`. */
typedef struct {
  const guint8 *fields[FIELDS_READ]; /* the stored planes */
  gint stride, stored_rows;
  gboolean single; /* each holds one field */
  FieldsKnown known;
  gint word_bytes, max_code;
  gint y, rows, bytes;
} GstClcscMissingRow;

/* A row of a mosaic that is being demosaiced, as pairs of a coloured sample and the green one to its right. */
typedef struct {
  const gfloat *samples;
  const gfloat *differences;   /* from green, of each coloured sample */
  const gfloat *above, *below; /* the same in those rows, from the column to the left of the first pair */
  gint pairs;
} GstClcscMosaicRow;

typedef struct {
  const char *name;
  gint vector_bytes, window_bytes;

  /* At least a step's worth of units. NULL if the instruction set cannot shuffle bytes. */
  void (*shuffle)(const GstClcscShuffleRows *rows, const GstClcscShuffleStep *step, gint units);

  /* Moves each code left by multiplying it in 16 bits, and then right. */
  void (*shift_codes)(guint16 *codes, const guint16 *factors, gint right, gint width);

  /* A filter across rows, of 1 to TAPS_PER_SUM taps. The offset is added last. */
  void (*filter_rows)(gfloat *to, const GstClcscRowSum *sum, gint width);

  /* `samples` counts the subsampled side. They read up to three samples beyond each end of `from`. */
  void (*upsample)(gfloat *to, const gfloat *from, const ChromaWeights *weights, gint factor, gint samples);
  void (*downsample)(gfloat *to, const gfloat *from, const ChromaWeights *weights, gint factor, gint samples);

  void (*scale_horizontally)(gfloat *to, const gfloat *from, const GstClcscVectorFilter *filter);

  /* In place. `alpha` may be NULL. It overruns the rows. */
  void (*run_operation)(gfloat *const rgb[3], const gfloat *alpha, const GstClcscOperation *operation, gint width);

  /* A row of the matrix, which starts from the offset. It has up to three terms in floats, or one in words. Rows that
   * are shorter than GST_CLCSC_LOOP_OVERRUN are overrun. */
  void (*quantise)(const GstClcscCodes *to, const GstClcscRowSum *sum, gint width);

  /* Rows 2y and 2y + 1. */
  void (*convert_in_fixed_point)(const GstClcscFixedPass *pass, gint y);

  /* It goes on to the end of a cache line, in all the rows. */
  void (*make_missing_row)(void *to, const GstClcscMissingRow *given);

  /* For every second sample of the middle row. It reads two samples beyond each end. */
  void (*find_differences)(gfloat *to, const gfloat *const rows[5], gint count);

  /* Makes the row's own colour, green, and the other colour. */
  void (*complete_pixels)(gfloat *const to[3], const GstClcscMosaicRow *row);
} GstClcscLoops;

/* The builds that this processor runs, from the plain one up, and then NULL. */
const GstClcscLoops *const *gst_clcsc_loops_available(void);

/* The fastest of them. */
const GstClcscLoops *gst_clcsc_loops_choose(void);

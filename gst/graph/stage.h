/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps of a conversion, each with its parameters. */
#pragma once

#include "image/affine.h"
#include "options.h"

/* Added to a code value, which is then truncated. */
#define GST_CLCSC_ROUNDING 0.5

#define GST_CLCSC_RGB_STAGE_TYPE(NAME, name, Parameters, function) GST_CLCSC_STAGE_##NAME,
#define GST_CLCSC_RGB_STAGE_MEMBER(NAME, name, Parameters, function) Parameters name;

typedef enum {
  GST_CLCSC_STAGE_TURN,        /* the stored samples to their places in an upright frame; it takes the plan's `turn` */
  GST_CLCSC_STAGE_READ,        /* the input's bytes to code values */
  GST_CLCSC_STAGE_CHROMA_UP,   /* chroma to the luma grid */
  GST_CLCSC_STAGE_SCALE,       /* crop, size and borders, for the frames that need them */
  GST_CLCSC_STAGE_CHROMA_DOWN, /* to the output's chroma grid */
  GST_CLCSC_STAGE_MATRIX,      /* colour to the output's code values */
  GST_CLCSC_STAGE_ALPHA,       /* the same for alpha */
  GST_CLCSC_STAGE_DITHER,      /* an 8 by 8 Bayer threshold, in place of rounding */
  GST_CLCSC_STAGE_WRITE,       /* code values, rounded and clamped, to the output's bytes */
  /* Those of kernels/operations/parameters.h. */
  RGB_STAGES(GST_CLCSC_RGB_STAGE_TYPE) GST_CLCSC_N_STAGE_TYPES,
} GstClcscStageType;

typedef struct {
  gboolean moves[2]; /* by axis; along the others, chroma stays on its grid from input to output */
  gboolean filtered; /* otherwise samples are repeated, or dropped */
} GstClcscChromaStage;

/* A frame that is scaled goes straight to the output's grids, so these filters do the chroma stages' work too. */
typedef struct {
  GstClcscMethod method;
  gdouble envelope, sharpness, sharpen;
  gboolean filters_up, filters_down; /* chroma, as those stages would */
  gint rgb_stages_before;            /* its place among the R'G'B' stages; 0 leaves that to each frame's sizes */
  IntRow border;                     /* output code values */
} GstClcscScaleStage;

/* Which entries of a matrix can be other than zero. It follows from the formats and modes, never from the colorimetry,
 * so that a new matrix or range needs nothing compiled. */
typedef enum {
  GST_CLCSC_MATRIX_IDENTITY, /* for which a plan has no stage */
  GST_CLCSC_MATRIX_DIAGONAL,
  GST_CLCSC_MATRIX_YUV_TO_YUV,
  GST_CLCSC_MATRIX_YUV_TO_RGB,
  GST_CLCSC_MATRIX_FULL,
} GstClcscMatrixPattern;

typedef struct {
  GstClcscMatrixPattern pattern;
  GstClcscAffine exact;
  Matrix floats;             /* as it is applied: the offsets include GST_CLCSC_ROUNDING */
  gboolean shares_luma;      /* every row of `floats` has the same first coefficient and offset */
  gboolean luma_uses_chroma; /* between equal YUV matrices it does not */
  gboolean fixed_point;      /* if so, `fixed` is what must be applied */
  FixedMatrix fixed;
} GstClcscMatrixStage;

typedef struct {
  gdouble scale, offset;
} GstClcscAlphaStage;

typedef struct {
  GstClcscStageType type;
  union {
    gint chroma_centre; /* of READ, which subtracts it */
    GstClcscChromaStage chroma;
    GstClcscScaleStage scale;
    GstClcscMatrixStage matrix;
    GstClcscAlphaStage alpha;
    gboolean dithered[4]; /* by output component */
    RGB_STAGES(GST_CLCSC_RGB_STAGE_MEMBER)
  };
} GstClcscStage;

/* In the order that they run. No type comes twice. */
typedef struct {
  gint count;
  GstClcscStage at[GST_CLCSC_N_STAGE_TYPES];
} GstClcscStages;

#define GST_CLCSC_ADD_STAGE(stages, TYPE, ...)                                                                         \
  ((stages)->at[(stages)->count++] = (GstClcscStage){GST_CLCSC_STAGE_##TYPE, __VA_ARGS__})

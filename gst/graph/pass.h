/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One trip through memory, from an image to the next. A back end runs it as it stands, and so all give the same bits:
 *
 *   read -> chroma up -> `after` -> chroma down -> matrix, alpha, dither -> write
 *   read -> `before` -> scale -> `after` -> chroma down -> matrix, alpha, dither -> write     with `whole_pixels`
 *   read -> scale, from each grid straight to the output's -> matrix, alpha, dither -> write  without
 *   read -> demosaic -> `after` -> chroma down -> matrix, alpha, dither -> write
 *   read -> turn -> write
 *   read five fields -> deinterlace -> write
 *   read -> turn -> chroma up -> `before` -> scale -> `after` -> write                        for each object
 *
 * Overlays have a pass like the last, with one more operation in `after`, which replaces only the samples that they
 * touch. So the others are as they would be without, and cost no more.
 *
 * The matrix is linear, so it can come after chroma down, where there are fewer samples. An image of floats is written
 * as it is, with no matrix and no rounding.
 */
#pragma once

#include "alpha.h"
#include "filter.h"
#include "image/image.h"
#include "operation.h"

/* Added to a code value, which is then truncated. */
#define GST_CLCSC_ROUNDING 0.5

/* Which entries of a matrix can be other than zero. It follows from the formats and modes, and not from the
 * colorimetry, so that a new matrix or range needs nothing compiled. */
typedef enum {
  GST_CLCSC_MATRIX_IDENTITY, /* there is none to apply, and alpha keeps its code values too */
  GST_CLCSC_MATRIX_DIAGONAL,
  GST_CLCSC_MATRIX_YUV_TO_YUV,
  GST_CLCSC_MATRIX_YUV_TO_RGB,
  GST_CLCSC_MATRIX_FULL,
} GstClcscMatrixPattern;

/* The last matrix, which gives the output's code values. */
typedef struct {
  GstClcscMatrixPattern pattern;
  GstClcscAffine exact;
  Matrix floats;             /* as it is applied: the offsets include GST_CLCSC_ROUNDING */
  gboolean only_recodes;     /* as for any matrix */
  gboolean shares_luma;      /* every row of `floats` has the same first coefficient and offset */
  gboolean luma_uses_chroma; /* between equal YUV matrices it does not */
  gboolean fixed_point;      /* if so, `fixed` is what must be applied */
  FixedMatrix fixed;
  ChromaRows fixed_rows;
} GstClcscOutputMatrix;

typedef struct {
  GstClcscOperationType operation; /* the one that is not on single pixels, or none */
  GstClcscImage in, out;
  gint skipped[2];              /* by axis: what gst_clcsc_frame_crop() must drop from the frame, to make it `in` */
  GstClcscGeometry geometry;    /* only a pass that scales has borders, or leaves out any of `in` */
  gboolean revisits;            /* it has the images of the pass before, and writes only some of the output */
  gboolean reads_single_fields; /* where it deinterlaces: each image that it reads has one field, and not two */
  Mosaic mosaic;                /* where it demosaics: the pattern from the corner of `in` */

  gint chroma_centre;                /* subtracted as the input is read */
  gboolean whole_pixels;             /* all components meet on the luma grid */
  gboolean moves_chroma[2];          /* by axis; along the others, chroma up and down leave it on its grid */
  gboolean filters_up, filters_down; /* otherwise they repeat samples, or drop them */
  GstClcscOperations before, after;  /* on single pixels */
  GstClcscFilters *filters;          /* a reference, if it scales */

  GstClcscOutputMatrix matrix;
  GstClcscAlphaMap alpha;
  gboolean dithered[4]; /* by component: an 8 by 8 Bayer threshold takes the place of rounding */
  IntRow border;        /* code values */

  gboolean takes_objects[2]; /* [whether they are enlarged] */
  GstClcscOptions options;   /* for GstVideoConverter, and for objects */
} GstClcscPass;

static inline gboolean gst_clcsc_pass_scales(const GstClcscPass *pass)
{
  return pass->operation == GST_CLCSC_OP_SCALE;
}

static inline gboolean gst_clcsc_pass_scales_objects(const GstClcscPass *pass)
{
  return pass->operation == GST_CLCSC_OP_SCALE_OBJECTS;
}

static inline gboolean gst_clcsc_pass_demosaics(const GstClcscPass *pass)
{
  return pass->operation == GST_CLCSC_OP_DEMOSAIC;
}

gboolean gst_clcsc_pass_lays_overlays(const GstClcscPass *pass);

/* The entries that its operations look up, or NULL. */
GArray *gst_clcsc_pass_lut(const GstClcscPass *pass);

/* A slot that is not used goes with the objects that are not enlarged. */
static inline gboolean gst_clcsc_pass_takes(const GstClcscPass *pass, const GstClcscObject *object)
{
  return pass->takes_objects[gst_clcsc_geometry_enlarges(&object->geometry)];
}

static inline gboolean gst_clcsc_pass_has_matrix(const GstClcscPass *pass)
{
  return pass->matrix.pattern != GST_CLCSC_MATRIX_IDENTITY;
}

void gst_clcsc_pass_set_chroma_mode(GstClcscPass *pass, GstVideoChromaMode mode);

/* The fields of its output are made one by one. A progressive frame counts as one. */
gint gst_clcsc_pass_count_fields(const GstClcscPass *pass);

/* Whether the input has alpha, and an operation looks at it. */
gboolean gst_clcsc_pass_operations_read_alpha(const GstClcscPass *pass);

/* Whether component `o` of the matrix's result can depend on component `i`, in any pass with the same pattern. */
gboolean gst_clcsc_pass_uses(const GstClcscPass *pass, gint o, gint i);

/* Whether the matrix comes between the scaler's filters. From RGB to subsampled YUV that leaves less for the second. */
gboolean gst_clcsc_pass_has_matrix_between(const GstClcscPass *pass);

/* Whether the scaler must bring component `c` to the output's chroma grid, or else to its luma grid. Unless
 * `luma_uses_chroma`, a matrix from YUV to YUV does without chroma on the luma grid. */
gboolean gst_clcsc_pass_scales_component(const GstClcscPass *pass, gboolean to_chroma, gint c,
                                         gboolean luma_uses_chroma);

/* What the options say of a pass's filters, with what it reads and writes. It is not yet complete. */
GstClcscScaling gst_clcsc_pass_scaling(const GstClcscPass *pass, const GstClcscOptions *options);

/* Fills in what `scaling` takes from a pass that is otherwise complete: the scan, and which filters are needed. */
void gst_clcsc_pass_complete_scaling(const GstClcscPass *pass, GstClcscScaling *scaling);

/* The weights of chroma up and chroma down, for a field of the output. */
ChromaWeights gst_clcsc_pass_chroma_weights(const GstClcscPass *pass, Axis axis, GstClcscField field);

enum { GST_CLCSC_MAX_PASSES = 12 };

/* In the order that they run. Each reads what the one before has written, unless it revisits. */
typedef struct {
  gint count;
  GstClcscPass at[GST_CLCSC_MAX_PASSES];
} GstClcscPasses;

/* Takes the pass's reference to its filters, which clearing gives up. */
void gst_clcsc_passes_append(GstClcscPasses *passes, const GstClcscPass *pass);
void gst_clcsc_passes_clear(GstClcscPasses *passes);

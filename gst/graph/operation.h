/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps of a conversion, each with its parameters. kernels/operations/parameters.h lists them. */
#pragma once

#include "image/affine.h"

/* What a pixel's three values are. Alpha is always the input's code value. */
typedef enum {
  GST_CLCSC_DOMAIN_CODES, /* the input's code values */
  GST_CLCSC_DOMAIN_RGB,   /* R'G'B', with black at 0 and white at 1 */
  GST_CLCSC_DOMAIN_LIGHT, /* linear light, with the output's peak at 1 */
  GST_CLCSC_DOMAIN_ANY,   /* for an operation that works on any of those, and gives the same */
} GstClcscDomain;

#define GST_CLCSC_OPERATION_TYPE(NAME, ...) GST_CLCSC_OP_##NAME,
#define GST_CLCSC_OPERATION_MEMBER(NAME, name, Parameters, ...) Parameters name;

// clang-format off
typedef enum {
  GST_CLCSC_OP_NONE,
  PIXEL_OPERATIONS(GST_CLCSC_OPERATION_TYPE)
  NEIGHBOUR_OPERATIONS(GST_CLCSC_OPERATION_TYPE)
  GST_CLCSC_OP_OVERLAYS, /* on single pixels too, but it needs their places, and the job's overlays */

  /* GStreamer's own code does each of these, on the CPU and as a pass by itself. */
  GST_CLCSC_OP_UNPACK,          /* from a format that has no layout to plain planes */
  GST_CLCSC_OP_PACK,            /* and back */
  GST_CLCSC_OP_VIDEO_CONVERTER, /* for the options that we lack */
} GstClcscOperationType;
// clang-format on

typedef enum { GST_CLCSC_READS_COLOUR, GST_CLCSC_READS_ALPHA, GST_CLCSC_READS_LUT } GstClcscReads;

typedef struct {
  const char *name;
  GstClcscDomain takes, gives;

  /* For an operation on single pixels; otherwise zero. */
  const char *function, *parameters_type;
  gsize parameters_size;
  GstClcscReads reads;
} GstClcscOperationInfo;

const GstClcscOperationInfo *gst_clcsc_operation_info(GstClcscOperationType type);

typedef struct {
  GstClcscOperationType type;
  union {
    AnyParameters parameters;
    PIXEL_OPERATIONS(GST_CLCSC_OPERATION_MEMBER)
    UnderOverlays overlays;
    Mosaic demosaic;
  };

  /* For a matrix. */
  GstClcscAffine exact;
  gboolean only_recodes; /* it changes how a colour is written down, and not the colour */

  GArray *lut; /* for an operation that reads one: its entries, which belong to the options */
} GstClcscOperation;

#define GST_CLCSC_OPERATION(TYPE, ...) ((GstClcscOperation){GST_CLCSC_OP_##TYPE, __VA_ARGS__})

GstClcscOperation gst_clcsc_matrix_operation(GstClcscAffine exact, gboolean only_recodes);

/* In the order that they run. */
typedef struct {
  gint count;
  GstClcscOperation at[MAX_OPERATIONS];
} GstClcscOperations;

void gst_clcsc_operations_append(GstClcscOperations *operations, GstClcscOperation operation);

/* Joins matrices that follow each other, and removes those that change nothing. */
void gst_clcsc_operations_simplify(GstClcscOperations *operations);

gboolean gst_clcsc_operations_read_alpha(const GstClcscOperations *operations);

/* The entries that any of them reads, or NULL. */
GArray *gst_clcsc_operations_lut(const GstClcscOperations *operations);

/* Whether there is none but the turn, the scaling and matrices. Those can work on each plane by itself. */
gboolean gst_clcsc_operations_are_linear(const GstClcscOperations *operations);

/* Runs those on single pixels on one pixel, with the arithmetic that the kernels use. */
void gst_clcsc_operations_run(const GstClcscOperations *operations, gfloat values[4]);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One step of a conversion by rows. It makes a row of floats when it is asked for one, from the rows of the steps
 * before it, and keeps the last few. So nothing is made that no later step needs, and the rows stay in the cache.
 *
 * A step belongs to one chain, and so to one thread at a time. */
#pragma once

#include "cpu/loops/loops.h"
#include "graph/pass.h"

typedef struct GstClcscStep GstClcscStep;

/* Fills in row `y` of each component that the step has. */
typedef void (*GstClcscMakeRow)(GstClcscStep *step, gint y, gfloat *const rows[4]);

/* What the steps of a chain share. */
typedef struct {
  const GstClcscPass *pass;
  const GstClcscLoops *loops;
  GstClcscField field;                /* the output's */
  const GstClcscPlane *in;            /* the rows of the present frame that make it */
  const GArray *overlays;             /* the present job's, if the pass lays them */
  GPtrArray *all;                     /* owns the steps */
  gint readers[GST_VIDEO_MAX_PLANES]; /* the steps that read each of the input's planes */
} GstClcscSteps;

typedef struct {
  gint y; /* or -1 */
  gfloat *components[4];
} GstClcscKeptRow;

struct GstClcscStep {
  const GstClcscSteps *steps;
  GstClcscMakeRow make;
  gint height;
  gint widths[4];                    /* by component; 0 for those that it does not make */
  void (*clear)(GstClcscStep *step); /* may be NULL */
  GstClcscStep *stands_for; /* if set, later steps may take that one's rows instead, so they are reserved alike */

  /* Private. */
  gint n_kept;
  GstClcscKeptRow *kept;
  gfloat *storage;
};

/* One component's rows, as a step makes them. */
typedef struct {
  GstClcscStep *step;
  gint c;
} GstClcscRows;

/* `size` is that of a struct which starts with a GstClcscStep. The rest of it is zero. */
gpointer gst_clcsc_step_new(GstClcscSteps *steps, gsize size, GstClcscMakeRow make, gint height);
void gst_clcsc_step_free(gpointer data);

/* Forgets the rows that it has kept, which were another frame's. */
void gst_clcsc_step_forget(GstClcscStep *step);

/* Has the step make component `c` too. */
GstClcscRows gst_clcsc_step_add_rows(GstClcscStep *step, gint c, gint width);

/* Says that a later step will hold `count` neighbouring rows at once. Only before any row is asked for. */
GstClcscRows gst_clcsc_rows_reserve(GstClcscRows rows, gint count);

/* Beyond the top and the bottom, the nearest row stands in. So does the nearest sample, for 8 beyond each end.
 * The loops may overrun a row. */
const gfloat *gst_clcsc_rows_get(GstClcscRows rows, gint y);

static inline gint gst_clcsc_rows_width(GstClcscRows rows)
{
  return rows.step->widths[rows.c];
}

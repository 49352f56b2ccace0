/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The filters of an object, which a kernel works out for itself: see kernels/operations/formula.h. They go to the luma
 * grid of a progressive picture. */
#pragma once

#include "design.h"
#include "filter.h"

/* The kernels lay these out, in kernels/io/objects.h. */
typedef struct Formula Formula;
typedef struct SampledCurve SampledCurve;

/* It is the same wherever the object lies, but for its origin. */
Formula gst_clcsc_formula_of(const GstClcscDesign *design);

/* The curve of a method, for the formulas that are no triangles. It needs no geometry. */
void gst_clcsc_sample_curve(SampledCurve *curve, const GstClcscScaling *scaling);

/* The weights that the kernel would work out, as an ordinary filter. */
GstClcscFilter gst_clcsc_formula_tabulate(const GstClcscScaling *scaling, GstClcscFilterRole role);

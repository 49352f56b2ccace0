/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Holds a new program to the back end in C, on small frames of noise. It is our guard on drivers that we have never
 * run. */
#pragma once

#include "opencl/program/program.h"

/* A GstClcscProgramTest. */
gboolean gst_clcsc_self_test(GstClcscContext *context, cl_program program, const GstClcscPass *pass,
                             const GstClcscTiling *tiling, GError **error);

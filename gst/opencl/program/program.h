/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gets a pass's program ready on another thread: from the context, the cache or the compiler, then self-tested. */
#pragma once

#include "graph/backend.h"
#include "opencl/device/context.h"
#include "tiling.h"

typedef struct GstClcscProgram GstClcscProgram;

/* A program is used, shared and cached only after it has passed this. */
typedef gboolean (*GstClcscProgramTest)(GstClcscContext *context, cl_program program, const GstClcscPass *pass,
                                        const GstClcscTiling *tiling, GError **error);

GstClcscProgram *gst_clcsc_program_request(GstClcscContext *context, const GstClcscPass *pass,
                                           const GstClcscTiling *tiling, GstClcscProgramTest test, GError **error);

/* Whether its thread still uses the driver, and is within its time. */
gboolean gst_clcsc_program_is_building(GstClcscProgram *program);

/* The same for all the programs of a context, whoever asked for them. Thread-safe. */
gboolean gst_clcsc_programs_are_building(GstClcscContext *context);

/* Says that a stream is about to wait for it. Where writing the cache would double that wait, it is left until the
 * program is freed. */
void gst_clcsc_program_hurry(GstClcscProgram *program);

/* The handle belongs to the context. The first time, it adds to `programs`. */
cl_program gst_clcsc_program_wait(GstClcscProgram *program, GstClcscNewPrograms *programs, GError **error);

/* Waits too: a compiler that is still running when the process exits can crash it. */
void gst_clcsc_program_free(GstClcscProgram *program);

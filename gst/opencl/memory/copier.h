/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies rows of a frame in bands, on several threads. Thread-safe. */
#pragma once

#include "cpu/copy.h"

typedef struct GstClcscCopier GstClcscCopier;

/* Starts no thread until a copy is large enough to repay one. */
GstClcscCopier *gst_clcsc_copier_new(void);
void gst_clcsc_copier_free(GstClcscCopier *copier);

void gst_clcsc_copier_run(GstClcscCopier *copier, const GstClcscCopy *copy);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pass that turns. It moves elements: whole groups if the layout allows, and otherwise samples. */
#pragma once

#include "bands.h"

void gst_clcsc_turn_frame(GstClcscRunner *runner, const GstClcscTask *task);

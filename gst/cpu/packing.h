/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The passes between a format that has no layout and plain planes, on the format's own unpack and pack functions. */
#pragma once

#include "bands.h"

gboolean gst_clcsc_repack(GstClcscRunner *runner, const GstClcscTask *task, GError **error);

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Precompiled, because reading it is most of the time that a small file takes to compile. */
#include <gst/video/video.h>

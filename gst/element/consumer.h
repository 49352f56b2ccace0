/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What an element's frames end up in. Encoders have needs that their caps do not state. */
#pragma once

#include <gst/gst.h>

typedef struct {
  gboolean encodes_jpeg;  /* it takes any colorimetry, and stores the samples as they are */
  gboolean encodes_video; /* it takes any size, and may then fail on one that splits a chroma sample */
} GstClcscConsumer;

/* Looks downstream of `source_pad`: into and out of bins, and past queues and capsfilters. */
GstClcscConsumer gst_clcsc_consumer_find(GstPad *source_pad);

/* A reference to the first pad on the other side of the element that `pad` is linked to inside it, or NULL. */
GstPad *gst_clcsc_pad_first_link(GstPad *pad);

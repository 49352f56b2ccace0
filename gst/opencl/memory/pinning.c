/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "pinning.h"

#define GST_CAT_DEFAULT gst_clcsc_memory_debug

static gsize reserved_in_process; /* atomic */

GstClcscPinning *gst_clcsc_pinning_new(GstClcscContext *context)
{
  GstClcscPinning *pinning = g_atomic_rc_box_new0(GstClcscPinning);

  pinning->context = gst_clcsc_context_ref(context);
  return pinning;
}

GstClcscPinning *gst_clcsc_pinning_ref(GstClcscPinning *pinning)
{
  return g_atomic_rc_box_acquire(pinning);
}

static void pinning_clear(gpointer data)
{
  GstClcscPinning *pinning = data;

  gst_clcsc_context_unref(pinning->context);
  g_clear_error(&pinning->refusal);
}

void gst_clcsc_pinning_unref(GstClcscPinning *pinning)
{
  g_atomic_rc_box_release_full(pinning, pinning_clear);
}

GstClcscContext *gst_clcsc_pinning_context(GstClcscPinning *pinning)
{
  return pinning && !g_atomic_int_get(&pinning->stopped) && gst_clcsc_driver_claim() ? pinning->context : NULL;
}

void gst_clcsc_pinning_stop(GstClcscPinning *pinning)
{
  if (pinning)
    g_atomic_int_set(&pinning->stopped, TRUE);
}

gboolean gst_clcsc_pinning_reserve(gsize bytes, guint64 limit, GError **error)
{
  if ((gsize)g_atomic_pointer_add(&reserved_in_process, (gssize)bytes) + bytes <= limit)
    return TRUE;
  gst_clcsc_pinning_unreserve(bytes);
  return gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED,
                        "the process has reached its limit of %" G_GUINT64_FORMAT " MiB (GST_CLCSC_PINNED_LIMIT_MB)",
                        limit >> 20);
}

void gst_clcsc_pinning_unreserve(gsize bytes)
{
  g_atomic_pointer_add(&reserved_in_process, -(gssize)bytes);
}

void gst_clcsc_pinning_count(GstClcscPinning *pinning, gssize bytes)
{
  g_atomic_pointer_add(&pinning->bytes, bytes);
}

void gst_clcsc_pinning_note_refusal(GstClcscPinning *pinning, GError *reason)
{
  GST_DEBUG("not pinned: %s", reason->message);
  if (g_atomic_int_compare_and_exchange(&pinning->refused, FALSE, TRUE))
    g_atomic_pointer_set(&pinning->refusal, reason);
  else
    g_error_free(reason);
}

GError *gst_clcsc_pinning_take_refusal(GstClcscPinning *pinning)
{
  GError *refusal = g_atomic_pointer_get(&pinning->refusal);

  return g_atomic_pointer_compare_and_exchange(&pinning->refusal, refusal, NULL) ? refusal : NULL;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "report.h"

#include "image/error.h"

#define GST_CAT_DEFAULT gst_clcsc_debug

GST_DEBUG_CATEGORY(gst_clcsc_debug);

void gst_clcsc_report_init(GstClcscReport *report, GstElement *element)
{
  *report = (GstClcscReport){element, .posted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  g_mutex_init(&report->lock);
}

void gst_clcsc_report_clear(GstClcscReport *report)
{
  gst_clear_structure(&report->device);
  g_hash_table_unref(report->posted);
  g_mutex_clear(&report->lock);
}

void gst_clcsc_report_reset(GstClcscReport *report)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&report->lock);

  gst_clear_structure(&report->device);
  memset(report->counts, 0, sizeof report->counts);
  g_hash_table_remove_all(report->posted);
  g_atomic_int_set(&report->has_error, FALSE);
  g_atomic_int_set(&report->has_import_failure, FALSE);
}

static GstStructure *describe_backend(const GstClcscBackend *backend)
{
  gboolean has_device = backend && backend->device;

  return gst_structure_new("clcsc-device", "platform", G_TYPE_STRING, has_device ? backend->platform : "", "device",
                           G_TYPE_STRING, has_device ? backend->device : "", "backend", G_TYPE_STRING,
                           backend ? backend->name : "passthrough", NULL);
}

GstStructure *gst_clcsc_report_stats(GstClcscReport *report)
{
  static const char *const names[GST_CLCSC_N_COUNTS] = {NULL,
                                                        "frames-pooled",
                                                        "frames-registered",
                                                        "frames-copied",
                                                        "frames-in-place",
                                                        "frames-resident",
                                                        "frames-on-cpu",
                                                        "frames",
                                                        "builds",
                                                        "cache-hits",
                                                        "bytes-uploaded",
                                                        "bytes-downloaded"};
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&report->lock);
  GstStructure *stats = report->device ? gst_structure_copy(report->device) : describe_backend(NULL);

  gst_structure_set_name(stats, "clcsc-stats");
  for (gint i = GST_CLCSC_ROUTE_POOLED; i < GST_CLCSC_N_COUNTS; i++)
    gst_structure_set(stats, names[i], G_TYPE_UINT64, report->counts[i], NULL);
  gst_structure_set(stats, "pinned-bytes", G_TYPE_UINT64,
                    report->pinned_bytes ? (guint64)(gsize)g_atomic_pointer_get(report->pinned_bytes) : 0, NULL);
  return stats;
}

void gst_clcsc_report_count(GstClcscReport *report, GstClcscCount count, guint64 more)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&report->lock);

  report->counts[count] += more;
}

void gst_clcsc_report_watch(GstClcscReport *report, gsize *pinned_bytes)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&report->lock);

  report->pinned_bytes = pinned_bytes;
}

void gst_clcsc_report_backend(GstClcscReport *report, const GstClcscBackend *backend)
{
  g_autoptr(GstStructure) structure = describe_backend(backend);

  g_mutex_lock(&report->lock);
  gboolean changed = !report->device || !gst_structure_is_equal(report->device, structure);
  gst_structure_take(&report->device, gst_structure_copy(structure));
  if (changed)
    g_queue_push_tail(&report->pending,
                      gst_message_new_element(GST_OBJECT(report->element), g_steal_pointer(&structure)));
  g_mutex_unlock(&report->lock);
}

/* The whole explanation goes in the message's text, where applications show it. */
static void add_complaint(GstClcscReport *report, GstMessageType type, const GError *cause, const char *text)
{
  static const gint codes[] = {
      [GST_CLCSC_ERROR_SETTINGS] = GST_RESOURCE_ERROR_SETTINGS,
      [GST_CLCSC_ERROR_BUFFER] = GST_STREAM_ERROR_FORMAT,
      [GST_CLCSC_ERROR_UNSUPPORTED] = GST_STREAM_ERROR_NOT_IMPLEMENTED,
      [GST_CLCSC_ERROR_NO_DEVICE] = GST_RESOURCE_ERROR_NOT_FOUND,
      [GST_CLCSC_ERROR_DEVICE] = GST_RESOURCE_ERROR_FAILED,
      [GST_CLCSC_ERROR_TIMEOUT] = GST_RESOURCE_ERROR_FAILED,
  };
  gboolean about_buffer = cause->code == GST_CLCSC_ERROR_BUFFER;
  GQuark domain = about_buffer || cause->code == GST_CLCSC_ERROR_UNSUPPORTED ? GST_STREAM_ERROR : GST_RESOURCE_ERROR;

  g_autoptr(GError) error = g_error_new_literal(domain, codes[cause->code], text);
  g_autofree char *path = gst_object_get_path_string(GST_OBJECT(report->element));

  g_mutex_lock(&report->lock);
  if (about_buffer || g_hash_table_add(report->posted, g_strdup(text)))
    g_queue_push_tail(&report->pending, (type == GST_MESSAGE_ERROR ? gst_message_new_error : gst_message_new_warning)(
                                            GST_OBJECT(report->element), error, path));
  g_mutex_unlock(&report->lock);
}

void gst_clcsc_report_warning(GstClcscReport *report, const GError *reason, const char *consequence)
{
  g_autofree char *text = g_strdup_printf("%s. %s.", reason->message, consequence);

  add_complaint(report, GST_MESSAGE_WARNING, reason, text);
}

void gst_clcsc_report_import_failure(GstClcscReport *report, const GError *reason)
{
  if (!g_atomic_int_compare_and_exchange(&report->has_import_failure, FALSE, TRUE))
    return;
  g_autoptr(GError) warning = g_error_copy(reason);
  g_prefix_error(&warning, "CUDA memory cannot be imported: ");
  gst_clcsc_report_warning(report, warning, "Frames go by way of the host's memory, which is slower");
}

void gst_clcsc_report_error(GstClcscReport *report, const GError *error)
{
  g_autofree char *text = g_strconcat(error->message, ".", NULL);

  g_atomic_int_set(&report->has_error, TRUE);
  add_complaint(report, GST_MESSAGE_ERROR, error, text);
}

void gst_clcsc_report_latency(GstClcscReport *report)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&report->lock);

  g_queue_push_tail(&report->pending, gst_message_new_latency(GST_OBJECT(report->element)));
}

gboolean gst_clcsc_report_has_error(GstClcscReport *report)
{
  return g_atomic_int_get(&report->has_error);
}

void gst_clcsc_report_post(GstClcscReport *report)
{
  g_mutex_lock(&report->lock);
  for (GstMessage *message; (message = g_queue_pop_head(&report->pending)); g_mutex_lock(&report->lock)) {
    g_mutex_unlock(&report->lock);
    GST_INFO_OBJECT(report->element, "%" GST_PTR_FORMAT, (gpointer)message);
    gst_element_post_message(report->element, message);
  }
  g_mutex_unlock(&report->lock);
}

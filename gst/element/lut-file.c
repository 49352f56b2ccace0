/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The property lut-file. The file is read when the element starts, and after that by whichever thread sets the
 * property, so that the stream never waits for it. */
#include "element.h"

/* With the file's lock held. Nothing changes if it fails. */
static gboolean take_file(GstClcsc *self, const char *path, GError **error)
{
  GstClcscProperties *properties = &self->properties;
  GstClcscLut lut = {0};

  if (self->lut_file.is_read_at_once && path && *path && !gst_clcsc_lut_read(&lut, path, error))
    return FALSE;
  char *name = g_strdup(path);
  GST_OBJECT_LOCK(self);
  g_free(properties->lut_file);
  properties->lut_file = name;
  gst_clcsc_lut_clear(&properties->options.lut);
  properties->options.lut = lut;
  g_clear_pointer(&self->latest, gst_clcsc_options_unref);
  GST_OBJECT_UNLOCK(self);
  return TRUE;
}

void gst_clcsc_lut_file_set(GstClcsc *self, const char *path)
{
  g_autoptr(GError) error = NULL;

  g_mutex_lock(&self->lut_file.lock);
  take_file(self, path, &error);
  g_mutex_unlock(&self->lut_file.lock);
  if (error)
    GST_ELEMENT_WARNING(self, RESOURCE, SETTINGS, ("%s. The LUT stays as it was.", error->message), (NULL));
}

gboolean gst_clcsc_lut_file_set_started(GstClcsc *self, gboolean started)
{
  g_autoptr(GError) error = NULL;

  g_mutex_lock(&self->lut_file.lock);
  self->lut_file.is_read_at_once = started;
  if (!take_file(self, self->properties.lut_file, &error))
    self->lut_file.is_read_at_once = FALSE;
  g_mutex_unlock(&self->lut_file.lock);
  if (error)
    GST_ELEMENT_ERROR(self, RESOURCE, SETTINGS, ("%s.", error->message), (NULL));
  return !error;
}

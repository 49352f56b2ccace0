/* The elements' properties, and the plain struct that holds their values. */
#pragma once

#include "opencl/device/device.h"
#include "plan/options.h"

enum { GST_CLCSC_MAX_IN_FLIGHT = 8 };

/* Read when the element starts. */
typedef struct {
  GstClcscChoice choice;
  gboolean pinned_memory, fallback;
  guint max_in_flight;
} GstClcscDeviceSettings;

typedef struct {
  GstClcscDeviceSettings device;
  GstClcscOptions options; /* read before the next frame */
} GstClcscSettings;

/* The properties of both elements, and those that only the scaler has. Their ids are above this one. */
enum { GST_CLCSC_PROPERTY_STATS = 1 };
void gst_clcsc_settings_install(GObjectClass *klass);
void gst_clcsc_settings_install_scaler(GObjectClass *klass);

/* Returns whether the value is a new one. */
gboolean gst_clcsc_settings_set(GstClcscSettings *settings, guint id, const GValue *value);
void gst_clcsc_settings_get(const GstClcscSettings *settings, guint id, GValue *value);

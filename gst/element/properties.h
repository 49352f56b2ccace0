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

/* Read before the next frame. */
typedef struct {
  GstClcscOptions options;
  guint n_threads;
  GstStructure *converter_config;
} GstClcscConversionSettings;

typedef struct {
  GstClcscDeviceSettings device;
  GstClcscConversionSettings conversion;
} GstClcscSettings;

/* The properties of both elements, and those that only the scaler has. Their ids are above this one. */
enum { GST_CLCSC_PROPERTY_STATS = 1 };
void gst_clcsc_settings_install(GObjectClass *klass);
void gst_clcsc_settings_install_scaler(GObjectClass *klass);

/* Returns whether the value is a new one. */
gboolean gst_clcsc_settings_set(GstClcscSettings *settings, guint id, const GValue *value);
void gst_clcsc_settings_get(const GstClcscSettings *settings, guint id, GValue *value);

/* Frees what `to` held. Copying from NULL leaves it empty. */
void gst_clcsc_device_settings_copy(GstClcscDeviceSettings *to, const GstClcscDeviceSettings *from);

/* A counted copy. Once it is shared it never changes, so equal pointers mean equal settings. */
GstClcscConversionSettings *gst_clcsc_conversion_settings_new(const GstClcscConversionSettings *from);
GstClcscConversionSettings *gst_clcsc_conversion_settings_ref(GstClcscConversionSettings *settings);
void gst_clcsc_conversion_settings_unref(GstClcscConversionSettings *settings);
void gst_clcsc_conversion_settings_replace(GstClcscConversionSettings **old, GstClcscConversionSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstClcscConversionSettings, gst_clcsc_conversion_settings_unref)

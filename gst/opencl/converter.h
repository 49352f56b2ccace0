/* Runs one plan on one device: submit a frame, and later wait for it.
 *
 * Each frame in flight has a queue and device memory of its own, so that one uploads while another downloads.
 * One thread may submit while another finishes. After any failure, only finish the frames already submitted.
 *
 * On GST_CLCSC_ERROR_TIMEOUT the converter holds on to the memory of both frames for as long as the device might use
 * it, and the caller must not use the output's.
 */
#pragma once

#include "opencl/memory/transfer.h"
#include "plan/geometry.h"
#include "plan/plan.h"

typedef struct GstClcscConverter GstClcscConverter;
typedef struct GstClcscFlight GstClcscFlight;

/* `pinning` is NULL unless memory is to be pinned, and is then that of `allocator`. */
GstClcscConverter *gst_clcsc_converter_new(GstClcscContext *context, cl_program program, const GstClcscPlan *plan,
                                           GstClcscAllocator *allocator, GstClcscPinning *pinning, GError **error);

/* Nothing may be in flight. */
void gst_clcsc_converter_free(GstClcscConverter *converter);

/* For the frames to come. `plan` must ask for the same program. */
void gst_clcsc_converter_set_plan(GstClcscConverter *converter, const GstClcscPlan *plan);

/* The frames must stay mapped until the flight is finished. */
GstClcscFlight *gst_clcsc_converter_submit(GstClcscConverter *converter, const GstClcscFrame *in,
                                           const GstClcscFrame *out, const GstClcscGeometry *geometry, GError **error);

/* Waits for the output, and says which route the input took. */
gboolean gst_clcsc_converter_finish(GstClcscConverter *converter, GstClcscFlight *flight, GstClcscRoute *route,
                                    GError **error);

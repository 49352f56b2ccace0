/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "backend.h"

#include "allocator.h"
#include "rows/chain.h"
#include "workers.h"

/* Each band makes the rows around its ends again, so a thin one is not worth a thread. Each has memory of its own too.
 */
enum { LEAST_BAND_ROWS = 16, MOST_BANDS = 128 };

/* What chains depend on, beside the plan. */
typedef struct {
  GstClcscGeometry geometry;
  GstClcscScan scan;
  gint chroma_rows, n_bands;
} Kind;

typedef struct {
  GstClcscBackend parent;
  const GstClcscLoops *loops;
  const GstClcscPlan *plan;
  GstClcscWorkers workers;

  /* Made for the first frame of a kind. */
  Kind kind;
  GstClcscFilters filters[2]; /* by field */
  GPtrArray *chains;          /* for each field, one for each band */

  const GstClcscFrame *in, *out; /* while a job is converted */
} Backend;

static void reset(GstClcscBackend *backend)
{
  Backend *self = (Backend *)backend;

  g_ptr_array_set_size(self->chains, 0);
  gst_clcsc_filters_clear(&self->filters[0]);
  gst_clcsc_filters_clear(&self->filters[1]);
}

static gboolean prepare(GstClcscBackend *backend, const GstClcscPlan *plan, GError **error)
{
  ((Backend *)backend)->plan = plan;
  return gst_clcsc_plan_check(plan, error);
}

static void make_chains(Backend *self, const Kind *kind, const GstClcscFrame *in)
{
  reset(&self->parent);
  self->kind = *kind;
  for (gint field = 0; field < gst_clcsc_scan_count_fields(kind->scan, self->plan->out_info.height); field++) {
    GstClcscChainRequest request = {self->plan, self->loops, kind->geometry, field, &self->filters[field]};
    for (gint band = 0; band < kind->n_bands; band++)
      g_ptr_array_add(self->chains, gst_clcsc_chain_new(&request, in));
  }
}

static void convert_band(gpointer data, gint index)
{
  const Backend *self = data;

  gst_clcsc_chain_run(self->chains->pdata[index], self->in, self->out, index % self->kind.n_bands, self->kind.n_bands);
}

static gboolean convert(GstClcscBackend *backend, GstClcscJob *job, GError **error)
{
  Backend *self = (Backend *)backend;
  const GstClcscPlan *plan = self->plan;
  guint most_bands = (guint)CLAMP(plan->out_info.height / LEAST_BAND_ROWS, 1, MOST_BANDS);
  Kind kind = {job->geometry, job->in.scan, .n_bands = (gint)MIN(gst_clcsc_workers_count(job->options), most_bands)};
  GstClcscFrame cropped = job->in;

  gst_clcsc_frame_crop(&cropped, &plan->stored, &kind.geometry.source);
  kind.chroma_rows = gst_clcsc_frame_chroma_rows(&cropped, &plan->stored);
  if (self->chains->len == 0 || memcmp(&kind, &self->kind, sizeof kind) != 0)
    make_chains(self, &kind, &cropped);
  self->in = &cropped;
  self->out = &job->out;
  gst_clcsc_workers_run(&self->workers, job->options, convert_band, self, (gint)self->chains->len);
  self->in = self->out = NULL;
  return TRUE;
}

static void free_backend(GstClcscBackend *backend)
{
  Backend *self = (Backend *)backend;

  gst_clcsc_workers_clear(&self->workers);
  g_ptr_array_unref(self->chains);
  gst_clcsc_allocator_stop(GST_CLCSC_ALLOCATOR(backend->allocator));
  gst_object_unref(backend->allocator);
  g_free(self);
}

GstClcscBackend *gst_clcsc_c_backend_new(const GstClcscLoops *loops)
{
  Backend self = {{prepare, .submit = convert, .reset = reset, .free = free_backend, .name = "fallback",
                   .allocator = GST_ALLOCATOR(gst_clcsc_allocator_new())},
                  loops,
                  .chains = g_ptr_array_new_with_free_func((GDestroyNotify)gst_clcsc_chain_free)};

  return g_memdup2(&self, sizeof self);
}

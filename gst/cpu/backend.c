/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "backend.h"

#include "allocator.h"
#include "fixed-point.h"
#include "packing.h"
#include "rows/chain.h"
#include "thread-count.h"
#include "turn.h"
#include "video-converter.h"

/* What a pass keeps from frame to frame. It is made for the first. */
typedef struct {
  GPtrArray *chains; /* for each field, one for each band */
  GstClcscVideoConverter *video_converter;
} Kept;

struct GstClcscCpu {
  GstClcscRunner runner;
  GstClcscThreadCount thread_count;
  GstClcscGraph *graph; /* that `kept` is for */
  Kept kept[GST_CLCSC_MAX_PASSES];
};

GstClcscCpu *gst_clcsc_cpu_new(const GstClcscLoops *loops)
{
  GstClcscCpu *cpu = g_new0(GstClcscCpu, 1);

  cpu->runner = (GstClcscRunner){loops, GST_ALLOCATOR(gst_clcsc_allocator_new())};
  return cpu;
}

static void forget_graph(GstClcscCpu *cpu)
{
  for (gint i = 0; i < GST_CLCSC_MAX_PASSES; i++) {
    g_clear_pointer(&cpu->kept[i].chains, g_ptr_array_unref);
    g_clear_pointer(&cpu->kept[i].video_converter, gst_clcsc_video_converter_free);
  }
  g_clear_pointer(&cpu->graph, gst_clcsc_graph_unref);
}

void gst_clcsc_cpu_reset(GstClcscCpu *cpu)
{
  forget_graph(cpu);
  cpu->thread_count = (GstClcscThreadCount){0};
}

void gst_clcsc_cpu_free(GstClcscCpu *cpu)
{
  gst_clcsc_cpu_reset(cpu);
  gst_clcsc_workers_clear(&cpu->runner.workers);
  gst_clcsc_allocator_stop(GST_CLCSC_ALLOCATOR(cpu->runner.allocator));
  gst_object_unref(cpu->runner.allocator);
  g_free(cpu);
}

GstAllocator *gst_clcsc_cpu_allocator(GstClcscCpu *cpu)
{
  return cpu->runner.allocator;
}

static void run_chain(const GstClcscBand *band, gpointer data)
{
  const GPtrArray *chains = data;
  gint rows = band->out[0].rows;

  gst_clcsc_chain_run(chains->pdata[band->field_index * band->count + band->index], band->in, band->out,
                      gst_clcsc_band_start(rows, band->index, band->count),
                      gst_clcsc_band_start(rows, band->index + 1, band->count));
}

static void run_chains(GstClcscRunner *runner, Kept *kept, const GstClcscTask *task)
{
  gint n_fields = gst_clcsc_pass_count_fields(task->pass), n_bands = gst_clcsc_task_count_bands(task);

  /* The count of threads may change at any time. */
  if (!kept->chains || (gint)kept->chains->len != n_fields * n_bands) {
    g_clear_pointer(&kept->chains, g_ptr_array_unref);
    kept->chains = g_ptr_array_new_with_free_func((GDestroyNotify)gst_clcsc_chain_free);
    for (gint i = 0; i < n_fields * n_bands; i++)
      g_ptr_array_add(kept->chains, gst_clcsc_chain_new(task->pass, runner->loops, i / n_bands));
  }
  gst_clcsc_run_in_bands(runner, task, n_fields, n_bands, run_chain, kept->chains);
}

static gboolean run_pass(GstClcscRunner *runner, Kept *kept, const GstClcscTask *task, GError **error)
{
  switch (task->pass->operation) {
  case GST_CLCSC_OP_UNPACK:
  case GST_CLCSC_OP_PACK:
    return gst_clcsc_repack(runner, task, error);
  case GST_CLCSC_OP_VIDEO_CONVERTER:
    return gst_clcsc_video_converter_run(&kept->video_converter, runner, task, error);
  case GST_CLCSC_OP_TURN:
    gst_clcsc_turn_frame(runner, task);
    return TRUE;
  default:
    if (task->pass->matrix.fixed_point)
      gst_clcsc_convert_in_fixed_point(runner, task);
    else
      run_chains(runner, kept, task);
    return TRUE;
  }
}

gboolean gst_clcsc_cpu_run(GstClcscCpu *cpu, const GstClcscGraph *graph, GstClcscPassRange passes,
                           const GstClcscFrame *in, const GstClcscFrame *out, GError **error)
{
  GstClcscFrame read = {0}, written = {0}; /* between the passes */
  guint threads = gst_clcsc_thread_count_get(&cpu->thread_count, graph->options);
  GstClockTime started = gst_util_get_timestamp();
  gboolean done = TRUE;

  if (graph != cpu->graph) {
    forget_graph(cpu);
    cpu->graph = gst_clcsc_graph_ref(graph);
  }
  for (gint i = passes.first; done && i < passes.end; i++) {
    const GstClcscPass *pass = &graph->passes.at[i];
    gboolean is_last = i + 1 == passes.end;
    GstClcscFrame cropped = i == passes.first ? *in : read;

    if (gst_clcsc_image_has_layout(&pass->in))
      gst_clcsc_frame_crop(&cropped, &pass->in.layout, pass->skipped[HORIZONTAL], pass->skipped[VERTICAL]);
    done =
        (is_last || gst_clcsc_frame_allocate(&written, &pass->out, cpu->runner.allocator, error)) &&
        run_pass(&cpu->runner, &cpu->kept[i],
                 &(GstClcscTask){pass, graph->options->task_pool, threads, &cropped, is_last ? out : &written}, error);
    gst_clcsc_frame_clear(&read);
    read = written;
    written = (GstClcscFrame){0};
  }
  gst_clcsc_frame_clear(&read);
  gst_clcsc_thread_count_note_frame(&cpu->thread_count, graph->options, &graph->passes.at[0].in.info,
                                    gst_util_get_timestamp() - started);
  return done;
}

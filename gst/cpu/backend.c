/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "backend.h"

#include "allocator.h"
#include "objects.h"
#include "passes.h"
#include "thread-count.h"

struct GstClcscCpu {
  GstClcscRunner runner;
  GstClcscThreadCount thread_count;
  GstClcscGraph *graph; /* that `kept` is for */
  GstClcscKept kept[GST_CLCSC_MAX_PASSES];
};

GstClcscCpu *gst_clcsc_cpu_new(const GstClcscLoops *loops)
{
  GstClcscCpu *cpu = g_new0(GstClcscCpu, 1);

  cpu->runner = (GstClcscRunner){loops, GST_ALLOCATOR(gst_clcsc_allocator_new())};
  return cpu;
}

static void forget_graph(GstClcscCpu *cpu)
{
  for (gint i = 0; i < GST_CLCSC_MAX_PASSES; i++)
    gst_clcsc_kept_clear(&cpu->kept[i]);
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

/* A format that has no layout is unpacked once for them all. */
static gboolean scale_objects(GstClcscCpu *cpu, GstClcscTask task, gint count, const GArray *objects, GError **error)
{
  GstClcscFrame unpacked = {0};
  gboolean done = TRUE;

  if (task.pass->operation == GST_CLCSC_OP_UNPACK) {
    done = gst_clcsc_frame_allocate(&unpacked, &task.pass->out, cpu->runner.allocator, error) &&
           gst_clcsc_run_passes(&cpu->runner, cpu->kept,
                                (GstClcscTask){task.pass, task.pool, task.threads, task.in, &unpacked}, 1, error);
    task.in = &unpacked;
    task.pass++;
    count--;
  }
  for (; done && count > 0; count--, task.pass++)
    done = gst_clcsc_scale_objects(&cpu->runner, &task, objects, error);
  gst_clcsc_frame_clear(&unpacked);
  return done;
}

gboolean gst_clcsc_cpu_run(GstClcscCpu *cpu, const GstClcscGraph *graph, GstClcscPassRange passes,
                           const GArray *objects, const GstClcscFrame *in, const GstClcscFrame *out, GError **error)
{
  GstClcscTask task = {&graph->passes.at[passes.first], graph->options->task_pool,
                       gst_clcsc_thread_count_get(&cpu->thread_count, graph->options), in, out};
  GstClockTime started = gst_util_get_timestamp();
  gint count = passes.end - passes.first;

  if (graph != cpu->graph) {
    forget_graph(cpu);
    cpu->graph = gst_clcsc_graph_ref(graph);
  }
  gboolean done = gst_clcsc_pass_scales_objects(&graph->passes.at[passes.end - 1])
                      ? scale_objects(cpu, task, count, objects, error)
                      : gst_clcsc_run_passes(&cpu->runner, &cpu->kept[passes.first], task, count, error);
  gst_clcsc_thread_count_note_frame(&cpu->thread_count, graph->options, &graph->passes.at[0].in.info,
                                    gst_util_get_timestamp() - started);
  return done;
}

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

/* Runs `count` passes into a new frame, which the caller clears in any case. */
static gboolean run_into_new_frame(GstClcscCpu *cpu, GstClcscTask task, gint count, GstClcscFrame *frame,
                                   GError **error)
{
  task.out = frame;
  return gst_clcsc_frame_allocate(frame, &task.pass[count - 1].out, cpu->runner.allocator, error) &&
         gst_clcsc_run_passes(&cpu->runner, &cpu->kept[task.pass - cpu->graph->passes.at], task, count, error);
}

/* The passes that come before those for objects run once for them all. */
static gboolean scale_objects(GstClcscCpu *cpu, GstClcscTask task, const GstClcscPass *end, GError **error)
{
  GstClcscFrame prepared = {0};
  gboolean done = TRUE;
  gint before = 0;

  while (!gst_clcsc_pass_scales_objects(&task.pass[before]))
    before++;
  if (before > 0) {
    done = run_into_new_frame(cpu, task, before, &prepared, error);
    task.in = &prepared;
  }
  for (task.pass += before; done && task.pass < end; task.pass++)
    done = gst_clcsc_scale_objects(&cpu->runner, &task, task.job->objects, error);
  gst_clcsc_frame_clear(&prepared);
  return done;
}

static gboolean store_frame(GstClcscCpu *cpu, GstClcscTask task, gint count, GstClcscStoredFrame *stored,
                            GError **error)
{
  GstClcscFrame in;

  if (stored->in_c.buffer)
    return TRUE;
  task.in = &in;
  gboolean done = gst_clcsc_stored_frame_describe(stored, &in, error) && gst_clcsc_frame_map(&in, error) &&
                  run_into_new_frame(cpu, task, count, &stored->in_c, error);
  gst_clcsc_frame_clear(&in);
  if (!done)
    gst_clcsc_frame_clear(&stored->in_c);
  return done;
}

/* Takes the task past the passes that store frames, which only those go through that have not yet. */
static gboolean store_frames(GstClcscCpu *cpu, GstClcscTask *task, GError **error)
{
  GstClcscStoredFrame *const *frames = task->job->fields.frames;
  gint count = gst_clcsc_count_storing_passes(&cpu->graph->passes);

  for (gint i = 0; i < FIELDS_READ; i++)
    if (!store_frame(cpu, *task, count, frames[i], error))
      return FALSE;
  task->pass += count;
  task->in = &frames[OWN_FIELD]->in_c;
  return TRUE;
}

static gboolean run_task(GstClcscCpu *cpu, GstClcscTask task, const GstClcscPass *end, GError **error)
{
  if (!task.in && !store_frames(cpu, &task, error))
    return FALSE;
  if (gst_clcsc_pass_scales_objects(end - 1))
    return scale_objects(cpu, task, end, error);
  return gst_clcsc_run_passes(&cpu->runner, &cpu->kept[task.pass - cpu->graph->passes.at], task,
                              (gint)(end - task.pass), error);
}

gboolean gst_clcsc_cpu_run(GstClcscCpu *cpu, const GstClcscGraph *graph, GstClcscPassRange passes,
                           const GstClcscJob *job, const GstClcscFrame *in, const GstClcscFrame *out, GError **error)
{
  GstClcscTask task = {&graph->passes.at[passes.first],
                       graph->options->task_pool,
                       gst_clcsc_thread_count_get(&cpu->thread_count, graph->options),
                       in,
                       out,
                       job};
  GstClockTime started = gst_util_get_timestamp();

  if (graph != cpu->graph) {
    forget_graph(cpu);
    cpu->graph = gst_clcsc_graph_ref(graph);
  }
  gboolean done = run_task(cpu, task, &graph->passes.at[passes.end], error);
  gst_clcsc_thread_count_note_frame(&cpu->thread_count, graph->options, &graph->passes.at[0].in.info,
                                    gst_util_get_timestamp() - started);
  return done;
}

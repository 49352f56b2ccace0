/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The results as a table, as CSV and as a chart. Each figure is the median over the rounds. */
#include "benchmark.h"

#include <stdlib.h>

enum { CHART_WIDTH = 900, BAR_LEFT = 170, LONGEST_BAR = 520, LINE = 18, TOTAL_FRAMES = 600 };

typedef struct {
  Figures figures; /* CPU time is net of the harness's */
  double lead;     /* clcsc's speed over this contender's, paired round by round */
} Summary;

static int by_value(const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, gsize count)
{
  qsort(values, count, sizeof *values, by_value);
  return count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : 0;
}

static gboolean is_in_pipeline(Contender contender)
{
  return (contender < LINK || contender > DEVICE_COPY) && contender != FFMPEG;
}

static Summary summarise(const Outcome *outcome, Contender contender)
{
  double columns[N_FIGURES][MAX_ROUNDS], leads[MAX_ROUNDS];
  gsize count = 0;
  Summary summary;

  for (int round = 0; round < outcome->rounds; round++) {
    Figures run = outcome->runs[contender][round];
    if (run.fps == 0)
      continue;
    run.cpu_ms -= is_in_pipeline(contender) ? outcome->runs[HARNESS][round].cpu_ms : 0;
    for (gsize i = 0; i < N_FIGURES; i++)
      columns[i][count] = run.all[i];
    leads[count++] = outcome->runs[CLCSC][round].fps / run.fps;
  }
  for (gsize i = 0; i < N_FIGURES; i++)
    summary.figures.all[i] = median(columns[i], count);
  summary.lead = median(leads, count);
  return summary;
}

static void print_row(const Outcome *outcome, Contender contender)
{
  const Scenario *scenario = &outcome->scenario;
  Summary summary = summarise(outcome, contender);
  g_autofree char *name = contender == CLCSC ? scenario_name(scenario) : g_strdup("");
  char cpu[16] = "", latency[16] = "", lead[16] = "";

  if (contender != LINK)
    g_snprintf(cpu, sizeof cpu, "%.2f", summary.figures.cpu_ms);
  if (scenario->pace)
    g_snprintf(latency, sizeof latency, "%.2f", summary.figures.latency_ms);
  else if (contender != CLCSC)
    g_snprintf(lead, sizeof lead, "%.2fx", summary.lead);
  if (summary.figures.fps > 0 && !scenario->cold)
    g_print("| %-42s | %-24s | %8.0f | %8s | %6s | %10s |\n", name, contender_name(contender), summary.figures.fps,
            lead, cpu, latency);
}

static double total_seconds(Figures figures)
{
  return figures.first_frame_ms / 1e3 + TOTAL_FRAMES / figures.fps;
}

static void print_remarks(const Outcome *outcome)
{
  g_autofree char *name = scenario_name(&outcome->scenario);
  Figures ours = summarise(outcome, CLCSC).figures, unpinned = summarise(outcome, UNPINNED).figures;
  Figures link = summarise(outcome, LINK).figures;

  if (ours.fps > 0 && unpinned.fps > 0)
    g_print("%s: pinning %s. %d frames take %.2f s with it and %.2f s with pinned-memory=false, start included.\n",
            name, total_seconds(ours) < total_seconds(unpinned) ? "pays" : "does not pay", TOTAL_FRAMES,
            total_seconds(ours), total_seconds(unpinned));
  if (link.fps > 0 && outcome->scenario.contenders & WITH(LIBYUV))
    g_print("%s: the first frame takes %.0f ms, of which the driver's own start is %.0f.\n", name, ours.first_frame_ms,
            link.first_frame_ms);
  Figures turned = summarise(outcome, KERNELS).figures, unturned = summarise(outcome, UNTURNED).figures;
  if (turned.fps > 0 && unturned.fps > 0)
    g_print("%s: the kernels take %.2f times the %.1f us that they take without the turn.\n", name,
            unturned.fps / turned.fps, 1e6 / unturned.fps);
  if (outcome->scenario.pipelines && !outcome->scenario.cold)
    g_print("%s: the slowest gets %.0f%% of an even share.\n", name, 100 * ours.least_share);
}

static void print_kernel_times(const GArray *outcomes)
{
  gboolean has_heading = FALSE;

  for (guint i = 0; i < outcomes->len; i++) {
    const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
    Figures kernels = summarise(outcome, KERNELS).figures, copy = summarise(outcome, DEVICE_COPY).figures;
    g_autofree char *name = scenario_name(&outcome->scenario);
    if (kernels.fps == 0 || copy.fps == 0)
      continue;
    if (!has_heading)
      g_print("\n| %-42s | kernels, us | device copy, us | ratio | device memory |\n|---|--:|--:|--:|--:|\n",
              "scenario");
    has_heading = TRUE;
    g_print("| %-42s | %11.1f | %15.1f | %4.2fx | %12.3fx |\n", name, 1e6 / kernels.fps, 1e6 / copy.fps,
            copy.fps / kernels.fps, kernels.device_memory);
  }
}

static void print_gaps(const GArray *outcomes)
{
  gboolean has_heading = FALSE;

  for (guint i = 0; i < outcomes->len; i++) {
    const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
    g_autofree char *name = scenario_name(&outcome->scenario);
    double worst = 0;
    if (!outcome->scenario.cold)
      continue;
    if (!has_heading)
      g_print("\n| scenario | longest gap, ms | in the worst round | frames on the CPU | gap with fallback=false, ms "
              "|\n|---|--:|--:|--:|--:|\n");
    has_heading = TRUE;
    for (int round = 0; round < outcome->rounds; round++)
      worst = MAX(worst, outcome->runs[CLCSC][round].longest_gap_ms);
    Figures ours = summarise(outcome, CLCSC).figures;
    g_print("| %s | %.0f | %.0f | %.0f | %.0f |\n", name, ours.longest_gap_ms, worst, ours.frames_on_cpu,
            summarise(outcome, WAITING).figures.longest_gap_ms);
  }
}

void print_spread(const GArray *outcomes, Contender peer)
{
  g_autofree double *leads = g_new(double, outcomes->len);
  guint slower = 0;

  for (guint i = 0; i < outcomes->len; i++) {
    leads[i] = summarise(&g_array_index(outcomes, Outcome, i), peer).lead;
    slower += leads[i] < 1;
  }
  double middle = median(leads, outcomes->len);
  g_print("Against %s, clcsc is %.2fx at least, %.2fx in the median and %.2fx at most. It is slower in %u of %u.\n",
          contender_name(peer), leads[0], middle, leads[outcomes->len - 1], slower, outcomes->len);
}

void print_outcomes(const GArray *outcomes)
{
  gboolean has_speeds = FALSE;

  for (guint i = 0; i < outcomes->len; i++)
    has_speeds |= !g_array_index(outcomes, Outcome, i).scenario.cold;
  if (has_speeds)
    g_print("\n| %-42s | %-24s | frames/s | clcsc is | CPU ms | latency ms |\n|---|---|--:|--:|--:|--:|\n", "scenario",
            "converter");
  for (guint i = 0; i < outcomes->len; i++)
    for (Contender contender = CLCSC; contender < N_CONTENDERS; contender++)
      if (contender < HARNESS || contender > DEVICE_COPY)
        print_row(&g_array_index(outcomes, Outcome, i), contender);
  print_kernel_times(outcomes);
  print_gaps(outcomes);
  g_print("\n");
  for (guint i = 0; i < outcomes->len; i++)
    print_remarks(&g_array_index(outcomes, Outcome, i));
}

static void add_to_csv(GString *csv, const Outcome *outcome)
{
  g_autofree char *name = scenario_name(&outcome->scenario);

  for (Contender contender = CLCSC; contender < N_CONTENDERS; contender++) {
    Summary s = summarise(outcome, contender);
    if (s.figures.fps > 0)
      g_string_append_printf(csv, "%s,%s,%.1f,%.3f,%.3f,%.3f,%.0f,%.0f\n", name, contender_name(contender),
                             s.figures.fps, s.lead, s.figures.cpu_ms, s.figures.latency_ms, s.figures.first_frame_ms,
                             s.figures.longest_gap_ms);
  }
}

/* A paced stream has the same speed whatever converts it, so its bars show the CPU time. */
static double charted_figure(const Outcome *outcome, Contender contender)
{
  Figures figures = summarise(outcome, contender).figures;

  return outcome->scenario.pace ? figures.cpu_ms : figures.fps;
}

static void add_bar(GString *svg, const Outcome *outcome, Contender contender, double largest, int y)
{
  Figures figures = summarise(outcome, contender).figures;
  int length = (int)(LONGEST_BAR * MAX(charted_figure(outcome, contender), 0) / largest);
  const char *colour = contender == CLCSC ? "#1565c0" : contender == LINK ? "#d5dde2" : "#8d9ba3";

  g_string_append_printf(svg, "<text x='%d' y='%d' text-anchor='end'>%s</text>", BAR_LEFT - 8, y,
                         contender == LINK ? "link (transfers alone)" : contender_name(contender));
  g_string_append_printf(svg, "<rect x='%d' y='%d' width='%d' height='14' fill='%s'/><text x='%d' y='%d'>", BAR_LEFT,
                         y - 12, length, colour, BAR_LEFT + length + 6, y);
  if (outcome->scenario.pace)
    g_string_append_printf(svg, "%.1f ms", figures.cpu_ms);
  else if (contender == LINK)
    g_string_append_printf(svg, "%.0f", figures.fps);
  else
    g_string_append_printf(svg, "%.0f (%.2f ms of CPU)", figures.fps, figures.cpu_ms);
  g_string_append(svg, "</text>\n");
}

/* Draws the scenarios from host memory that have a peer to compare with. Returns the next free line. */
static int add_to_chart(GString *svg, const Outcome *outcome, int y)
{
  static const Contender shown[] = {LINK,    CLCSC, CUDA,         GL,     LIBYUV, LIBYUV_SINGLE, LIBYUV_BILINEAR,
                                    SWSCALE, ZIMG,  VIDEOCONVERT, FFMPEG, BLOB};
  g_autofree char *name = scenario_name(&outcome->scenario);
  double largest = G_MINDOUBLE;

  if (outcome->scenario.cold || outcome->scenario.ladder || scenario_uses_cuda(&outcome->scenario) ||
      outcome->scenario.contenders < WITH(VIDEOCONVERT))
    return y;
  for (gsize i = 0; i < G_N_ELEMENTS(shown); i++)
    largest = MAX(largest, charted_figure(outcome, shown[i]));
  g_string_append_printf(
      svg, "<text x='10' y='%d'><tspan font-weight='bold'>%s:</tspan> %s</text>\n", y += LINE * 3 / 2, name,
      outcome->scenario.pace ? "CPU time for a frame, less is better" : "frames a second, more is better");
  for (gsize i = 0; i < G_N_ELEMENTS(shown); i++)
    if (summarise(outcome, shown[i]).figures.fps > 0)
      add_bar(svg, outcome, shown[i], largest, y += LINE);
  return y;
}

gboolean save_outcomes(const GArray *outcomes, const char *device, const char *folder, GError **error)
{
  g_autoptr(GString) csv = g_string_new(
      "scenario,converter,frames_per_s,clcsc_speed_ratio,cpu_ms,latency_ms,first_frame_ms,longest_gap_ms\n");
  g_autoptr(GString) bars = g_string_new(NULL);
  g_autofree char *csv_path = g_build_filename(folder, "benchmark.csv", NULL),
                  *svg_path = g_build_filename(folder, "benchmark.svg", NULL);
  g_autofree char *title = g_markup_escape_text(device, -1);
  int y = LINE * 3 / 2;

  for (guint i = 0; i < outcomes->len; i++) {
    add_to_csv(csv, &g_array_index(outcomes, Outcome, i));
    y = add_to_chart(bars, &g_array_index(outcomes, Outcome, i), y);
  }
  g_autofree char *svg = g_strdup_printf(
      "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>\n"
      "<rect width='100%%' height='100%%' fill='white'/>\n"
      "<text x='10' y='22' font-size='16'>From host memory to host memory: %s</text>\n%s</svg>\n",
      CHART_WIDTH, y + LINE, title, bars->str);
  g_mkdir_with_parents(folder, 0777);
  if (!g_file_set_contents(csv_path, csv->str, -1, error) || !g_file_set_contents(svg_path, svg, -1, error))
    return FALSE;
  g_print("Wrote %s and %s.\n", csv_path, svg_path);
  return TRUE;
}

/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An application that does all that it may to a playing pipeline, in a seeded order.
 * CLCSC_TEST_SEED gives other orders, and CLCSC_TEST_STEPS longer runs. */
#include "suites.h"

#include "support/player.h"

enum { RUNS = 6, STEPS = 80, FRAMES_TO_SETTLE = 10, DELAY_MS = 2 };

/* The first two take any kind of memory, and the first leaves fields and their rate to the converter. */
static const char *const filters[] = {"identity", "videorate drop-only=true skip-to-first=true", "videobalance",
                                      "videoflip"};

typedef enum {
  PLAIN,
  LIVE,
  HANDS_ON,
  FIRST_FIELDS, /* the input is interlaced, and is deinterlaced or not as the caps change */
  ALL_FIELDS,
} Kind;

typedef struct {
  GRand *random;
  gboolean scales, can_overlap;
  gboolean hands_on; /* its output is resident now and then, and so is pushed before the device has written it */
  gboolean interlaced;
  guint overlaps;
  char caps[120]; /* what the sink is to get */
} Monkey;

static guint up_to(Monkey *monkey, gint count)
{
  return (guint)g_rand_int_range(monkey->random, 0, count);
}

static const char *choose_filter(Monkey *monkey)
{
  return filters[up_to(monkey, monkey->interlaced ? 1 : monkey->hands_on ? 2 : (int)G_N_ELEMENTS(filters))];
}

/* BGRx passes through, at its own size. */
static const char *choose_caps(Monkey *monkey)
{
  static const char *const formats[] = {"NV12", "BGRA", "BGRx"};
  static const char *const sizes[] = {"width=48,height=20", "width=30,height=14", "width=52,height=26"};

  g_snprintf(monkey->caps, sizeof monkey->caps, "video/x-raw%s,format=%s,%s",
             monkey->hands_on && up_to(monkey, 4) > 0 ? "(memory:ClcscMemory)" : "",
             RANDOM_ITEM(monkey->random, formats), sizes[monkey->scales ? up_to(monkey, G_N_ELEMENTS(sizes)) : 0]);
  if (monkey->interlaced && up_to(monkey, 2))
    g_strlcat(monkey->caps, ",interlace-mode=progressive", sizeof monkey->caps);
  return monkey->caps;
}

static void set_caps(Player *player, gpointer monkey)
{
  player_set_caps(player, choose_caps(monkey));
}

static void seek(Player *player, gpointer monkey)
{
  player_seek(player, up_to(monkey, 100000));
}

/* The player accepts the picture for any of these values. */
static void set_property(Player *player, gpointer data)
{
  static const char *const settings[][2] = {{"alpha-value", "0.2"},  {"alpha-value", "1"}, {"method", "catrom"},
                                            {"method", "bilinear2"}, {"n-threads", "2"},   {"dither", "none"}};
  const char *const *setting = RANDOM_ITEM(((Monkey *)data)->random, settings);

  gst_util_set_object_arg(G_OBJECT(player_converter(player)), setting[0], setting[1]);
}

/* Shorter or longer than a deferred frame waits for its successor. */
static guint choose_pause(Monkey *monkey)
{
  return up_to(monkey, 2) ? 0 : up_to(monkey, 30000);
}

/* The stream is at rest first, so that no frame is excused and no reconfiguring is under way. */
static void treat_as_plain_transform(Player *player, Monkey *monkey)
{
  player_expect_caps(player, monkey->caps);
  /* Frames that pass through never overlap, and nor do those that the sink has to wait for. */
  if (monkey->can_overlap && !strstr(monkey->caps, "BGRx") && !strstr(monkey->caps, "memory:") && up_to(monkey, 4) > 0)
    monkey->overlaps += player_await_overlap(player) ? 1 : 0;
  switch (up_to(monkey, 6)) {
  case 0:
    player_stall(player);
    break;
  case 1:
    player_reuse_memory(player, TRUE);
    player_await_frames(player, 8);
    player_reuse_memory(player, FALSE);
    break;
  case 2:
    player_end_from_sink(player, choose_pause(monkey));
    player_set_state(player, GST_STATE_READY);
    break;
  case 3:
    player_end_by_flow(player);
    player_set_state(player, GST_STATE_READY);
    break;
  default: {
    PlayerProbe probe = up_to(monkey, PLAYER_N_PROBES);
    player_replace_converter(player, probe, up_to(monkey, PLAYER_N_ORDERS));
    player_await_frames(player, FRAMES_TO_SETTLE);
  }
  }
}

static void change_downstream(Player *player, Monkey *monkey)
{
  static const GstPadProbeType probes[] = {GST_PAD_PROBE_TYPE_IDLE, GST_PAD_PROBE_TYPE_BLOCK_DOWNSTREAM};
  guint way = up_to(monkey, 6);

  /* A source fails, behind any converter, if a capsfilter changes while it is still asking about the last change. */
  player_expect_caps(player, monkey->caps);
  if (way < G_N_ELEMENTS(probes)) {
    const char *filter = choose_filter(monkey);
    player_relink(player, probes[way], filter, choose_caps(monkey));
    /* GStreamer takes it for an error if a flush or a stop meets the sticky events on their way to a new branch. */
    player_await_frames(player, 1);
  } else if (way == 2) {
    player_race_caps(player, choose_caps(monkey));
  } else if (way == 3) {
    player_act_in_sink(player, set_caps, monkey);
  } else if (way == 4) {
    const char *filter = choose_filter(monkey);
    player_swap_filter(player, filter, choose_caps(monkey), choose_pause(monkey));
    player_await_frames(player, 1);
  } else {
    player_set_state(player, GST_STATE_PAUSED);
    set_caps(player, monkey);
  }
}

static void step(Player *player, Monkey *monkey)
{
  switch (up_to(monkey, 12)) {
  case 0:
    seek(player, monkey);
    break;
  case 1:
    player_act_instead_of_push(player, seek, monkey);
    break;
  case 2:
    set_property(player, monkey);
    break;
  case 3:
    player_act_in_sink(player, set_property, monkey);
    break;
  case 4:
    player_set_state(player, GST_STATE_PAUSED);
    (up_to(monkey, 2) ? seek : set_property)(player, monkey);
    break;
  case 5:
    player_set_state(player, up_to(monkey, 2) ? GST_STATE_READY : GST_STATE_NULL);
    break;
  case 6:
  case 7:
  case 8:
    treat_as_plain_transform(player, monkey);
    break;
  default:
    change_downstream(player, monkey);
  }
  player_set_state(player, GST_STATE_PLAYING);
}

static guint number_from_environment(const char *name, guint otherwise)
{
  return g_getenv(name) ? (guint)g_ascii_strtoull(g_getenv(name), NULL, 10) : otherwise;
}

static void play(guint run, Kind kind)
{
  gboolean live = kind == LIVE, hands_on = kind == HANDS_ON;
  static const guint in_flight[] = {3, 1, 8};
  g_autoptr(GRand) random = g_rand_new_with_seed(RUNS * number_from_environment("CLCSC_TEST_SEED", 0) + run);
  Monkey monkey = {random,
                   run % 2 == 1 || kind >= FIRST_FIELDS,
                   !live && in_flight[run / 2] > 1,
                   hands_on,
                   kind >= FIRST_FIELDS,
                   .caps = "video/x-raw,format=NV12"};
  g_autofree char *converter = g_strdup_printf(
      "clcsc%s fallback=%s add-borders=false max-in-flight=%u %s", monkey.scales ? "scale" : "",
      live ? "true" : "false", in_flight[run / 2], kind == ALL_FIELDS ? "deinterlace=always fields=all" : "");
  PlayerSetup setup = {converter, choose_filter(&monkey), .seems_live = live, monkey.interlaced, kind == ALL_FIELDS};

  /* A source that runs out of buffers stalls, and so does not overlap for long. */
  setup.source_buffers = (monkey.can_overlap ? in_flight[run / 2] : 2) + up_to(&monkey, monkey.interlaced ? 5 : 3);
  setup.sink_buffers = 2 + up_to(&monkey, 3);
  faulty_set((Faults){.building_hangs = live});
  g_autoptr(Player) player = player_new(&setup);
  faulty_set((Faults){.function = "clEnqueueNDRangeKernel", .delay_ms = monkey.can_overlap ? DELAY_MS : 0});
  for (guint steps = number_from_environment("CLCSC_TEST_STEPS", STEPS); steps > 0; steps--) {
    step(player, &monkey);
    player_await_frames(player, up_to(&monkey, 2) ? 0 : up_to(&monkey, 5));
  }
  player_expect_caps(player, monkey.caps);
  fail_if(monkey.can_overlap && !hands_on && monkey.overlaps == 0, "frames never overlapped");
}

GST_START_TEST(every_frame_is_right_and_in_order_whatever_the_application_does)
{
  KEEP_DEVICE_OPEN;

  play((guint)__i__, PLAIN);
}
GST_END_TEST

GST_START_TEST(so_it_is_where_frames_stay_on_the_device)
{
  KEEP_DEVICE_OPEN;

  play((guint)__i__, HANDS_ON);
}
GST_END_TEST

/* Nothing keeps the programs here, so each start builds them again while frames flow. */
GST_START_TEST(so_it_is_in_a_live_stream_whose_kernels_are_being_built)
{
  play((guint)__i__, LIVE);
}
GST_END_TEST

GST_START_TEST(so_it_is_where_a_frame_is_held_back_for_deinterlacing)
{
  KEEP_DEVICE_OPEN;

  play((guint)__i__, __i__ % 2 ? ALL_FIELDS : FIRST_FIELDS);
}
GST_END_TEST

void add_monkey_tests(TCase *tests)
{
  tcase_add_loop_test(tests, every_frame_is_right_and_in_order_whatever_the_application_does, 0, RUNS);
  tcase_add_loop_test(tests, so_it_is_where_frames_stay_on_the_device, 0, 2);
  tcase_add_loop_test(tests, so_it_is_in_a_live_stream_whose_kernels_are_being_built, 0, RUNS / 2);
  tcase_add_loop_test(tests, so_it_is_where_a_frame_is_held_back_for_deinterlacing, 0, 4);
}

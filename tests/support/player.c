/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#include "deinterlace.h"
#include "fields.h"

#define FRAME_TIME (40 * GST_MSECOND)
#define INPUT "video/x-raw,format=BGRx,width=48,height=20,framerate=25/1"
#define TOP_FIELD_FIRST "interlace-mode=interleaved,field-order=top-field-first"

/* More than the converter and a filter can hold between them. */
enum { FRAMES_UNDER_WAY = 12 };

/* Enough for the converter to be sure of the stream, and to give it up for good. */
enum { OVERLAPPED_FRAMES = 20, PATIENT_FRAMES = 1500 };

struct Player {
  const char *launch;
  GstElement *pipeline, *converter, *sink;
  GstElement *branch;
  GstPad *feeder;
  GstVideoInfo in;
  guint8 *reused;
  gint delay, outputs_per_frame;

  /* Atomic. */
  gint frames, excuses; /* an excuse lets one frame go missing */
  gint drawn, next;     /* the numbers that follow the last frames of the source and the sink, at its own rate */
  gint overlapped;      /* frames in a row that were drawn before the last had arrived */
  gint reuses_memory;

  guint32 segment; /* the pushing thread's */
};

static GstPad *sink_pad(Player *player)
{
  return player->sink->sinkpads->data;
}

static GstPad *output_pad(Player *player)
{
  return player->converter->srcpads->data;
}

/* The number travels in a meta, because videorate changes timestamps. */
static GstPadProbeReturn draw(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Player *player = data;
  gint number = (gint)(GST_BUFFER_PTS(info->data) / FRAME_TIME);
  g_autoptr(Picture) picture = picture_noise(&player->in, (guint32)number);
  g_autoptr(GstCaps) label = gst_caps_new_empty_simple("timestamp/x-number");

  gboolean overlaps = number == g_atomic_int_get(&player->drawn) &&
                      (number - player->delay) * player->outputs_per_frame > g_atomic_int_get(&player->next);
  g_atomic_int_set(&player->overlapped, overlaps ? g_atomic_int_get(&player->overlapped) + 1 : 0);
  g_atomic_int_set(&player->drawn, number + 1);
  if (g_atomic_int_get(&player->reuses_memory)) {
    GstBuffer *wrapper =
        gst_buffer_new_wrapped_full(0, player->reused, player->in.size, 0, player->in.size, NULL, NULL);
    gst_buffer_copy_into(wrapper, info->data, GST_BUFFER_COPY_TIMESTAMPS, 0, (gsize)-1);
    gst_buffer_unref(info->data);
    info->data = wrapper;
  }
  frame_write(info->data, &player->in, picture);
  gst_buffer_add_reference_timestamp_meta(info->data, label, (guint64)number, 1);
  return GST_PAD_PROBE_OK;
}

/* The tests switch between two methods. */
static gboolean is_made_of(const Picture *got, const Picture *input, const GstVideoInfo *in, const GstVideoInfo *out)
{
  g_autoptr(Picture) bilinear = reference_convert(input, in, out, NULL);

  if (picture_distance(got, bilinear) <= TOLERANCE)
    return TRUE;
  g_autoptr(Picture) catrom = reference_convert(input, in, out, &(Recipe){"catrom"});
  return picture_distance(got, catrom) <= TOLERANCE;
}

/* The frames before and after its own may each be missing, but no other may stand in for them. */
static gboolean shows_field(const Player *player, const Picture *got, const GstVideoInfo *out, gint number, gint index)
{
  GstVideoInfo whole = player->in;
  gboolean shows = FALSE;

  whole.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  g_autoptr(Picture) before = picture_noise(&whole, (guint32)number - 1), own = picture_noise(&whole, (guint32)number),
                     after = picture_noise(&whole, (guint32)number + 1);
  for (gint missing = 0; missing < 4 && !shows; missing++) {
    const Picture *a = missing & 1 ? NULL : before, *b = missing & 2 ? NULL : after;
    const Picture *fields[] = {a, a, own, own, b, b};
    g_autoptr(Picture) frame = reference_deinterlace(fields + index, index, &whole);
    shows = is_made_of(got, frame, &whole, out);
  }
  return shows;
}

/* Which of frame `number`'s outputs it is, or -1. The tests switch between alpha values of 1 and 0.2. */
static gint identify(const Player *player, GstBuffer *buffer, const GstVideoInfo *out, gint number)
{
  g_autoptr(Picture) input = picture_noise(&player->in, (guint32)number), got = frame_read(buffer, out);

  for (int i = 0; got->c[ALPHA].at && i < out->width * out->height; i++)
    got->c[ALPHA].at[i] = got->c[ALPHA].at[i] == 51 ? 255 : got->c[ALPHA].at[i];
  if (player->in.interlace_mode == out->interlace_mode)
    return is_made_of(got, input, &player->in, out) ? 0 : -1;

  /* The field that is due is tried first, since frames do not overlap in front of a slow sink. */
  for (gint i = 0; i < player->outputs_per_frame; i++) {
    gint index = (g_atomic_int_get(&player->next) + i) % player->outputs_per_frame;
    if (shows_field(player, got, out, number, index))
      return index;
  }
  return -1;
}

static GstPadProbeReturn check_frame(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Player *player = data;
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  GstVideoInfo out = info_of(caps);
  gint frame = (gint)gst_buffer_get_reference_timestamp_meta(info->data, NULL)->timestamp;
  gint index = identify(player, info->data, &out, frame), number = frame * player->outputs_per_frame + index;
  gint missing = number - g_atomic_int_get(&player->next), excuses = divide_up(missing, player->outputs_per_frame);

  fail_unless(index >= 0, "frame %d is wrong", frame);
  fail_unless(missing >= 0 && g_atomic_int_add(&player->excuses, -excuses) >= excuses, "frame %d came in place of %d",
              number, number - missing);
  g_atomic_int_set(&player->next, number + 1);
  g_atomic_int_inc(&player->frames);
  return GST_PAD_PROBE_OK;
}

/* A new branch is sent the old segment again. */
static GstPadProbeReturn note_segment(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Player *player = data;
  const GstSegment *segment;

  if (GST_EVENT_TYPE(info->data) == GST_EVENT_SEGMENT && GST_EVENT_SEQNUM(info->data) != player->segment) {
    gst_event_parse_segment(info->data, &segment);
    player->segment = GST_EVENT_SEQNUM(info->data);
    g_atomic_int_set(&player->next, (gint)(segment->start / FRAME_TIME) * player->outputs_per_frame);
  }
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn fix_pool(GstPad *pad, GstPadProbeInfo *info, gpointer size)
{
  GstQuery *query = info->data;
  g_autoptr(GstBufferPool) pool = NULL;
  GstCaps *caps;

  if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_parse_allocation(query, &caps, NULL);
  while (gst_query_get_n_allocation_pools(query) > 0)
    gst_query_remove_nth_allocation_pool(query, 0);
  pool = gst_video_buffer_pool_new();
  gst_query_add_allocation_pool(query, pool, (guint)info_of(caps).size, 0, GPOINTER_TO_UINT(size));
  return GST_PAD_IS_SINK(pad) ? GST_PAD_PROBE_HANDLED : GST_PAD_PROBE_OK;
}

static void link_branch(Player *player, const char *filter, const char *caps)
{
  g_autofree char *text = g_strdup_printf("%s ! capsfilter name=caps caps=%s", filter ? filter : "identity", caps);

  player->branch = gst_parse_bin_from_description(text, TRUE, NULL);
  fail_unless(player->branch && gst_bin_add(GST_BIN(player->pipeline), player->branch), "cannot make %s", text);
  fail_unless(gst_element_link_pads_full(player->branch, "src", player->sink, "sink", GST_PAD_LINK_CHECK_NOTHING));
  gst_element_sync_state_with_parent(player->branch);
  fail_unless(gst_element_link_pads_full(player->converter, "src", player->branch, "sink", GST_PAD_LINK_CHECK_NOTHING));
}

static GstPadProbeReturn answer_live(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (GST_QUERY_TYPE(info->data) != GST_QUERY_LATENCY)
    return GST_PAD_PROBE_OK;
  gst_query_set_latency(info->data, TRUE, 0, GST_CLOCK_TIME_NONE);
  return GST_PAD_PROBE_HANDLED;
}

Player *player_new(const PlayerSetup *setup)
{
  Player *player = g_new0(Player, 1);
  g_autoptr(GstCaps) input = gst_caps_from_string(setup->interlaced ? INPUT "," TOP_FIELD_FIRST : INPUT);

  player->in = info_of(input);
  player->delay = setup->interlaced ? 1 : 0;
  player->outputs_per_frame = setup->all_fields ? 2 : 1;
  player->launch = setup->converter;
  player->reused = g_malloc(player->in.size);
  player->pipeline = gst_parse_launch("pipeline name=player", NULL);
  GstElement *source = gst_element_factory_make("videotestsrc", NULL);
  player->converter = gst_parse_launch(setup->converter, NULL);
  player->sink = gst_parse_launch("fakesink sync=false enable-last-sample=false", NULL);
  gst_bin_add_many(GST_BIN(player->pipeline), source, player->converter, player->sink, NULL);
  fail_unless(gst_element_link_filtered(source, player->converter, input));
  player->feeder = gst_pad_get_peer(player->converter->sinkpads->data);
  link_branch(player, setup->filter, "video/x-raw,format=NV12");

  gst_pad_add_probe(source->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, draw, player, NULL);
  gst_pad_add_probe(sink_pad(player), GST_PAD_PROBE_TYPE_BUFFER, check_frame, player, NULL);
  gst_pad_add_probe(sink_pad(player), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, note_segment, player, NULL);
  if (setup->seems_live)
    gst_pad_add_probe(source->srcpads->data, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM | GST_PAD_PROBE_TYPE_PUSH, answer_live,
                      NULL, NULL);
  if (setup->source_buffers)
    gst_pad_add_probe(source->srcpads->data, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PULL, fix_pool,
                      GUINT_TO_POINTER(setup->source_buffers), NULL);
  if (setup->sink_buffers)
    gst_pad_add_probe(sink_pad(player), GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH, fix_pool,
                      GUINT_TO_POINTER(setup->sink_buffers), NULL);
  player_set_state(player, GST_STATE_PLAYING);
  player_await_frames(player, FRAMES_UNDER_WAY);
  return player;
}

static gboolean has_no_error(Player *player)
{
  g_autoptr(GstMessage) message = gst_bus_pop_filtered(GST_ELEMENT_BUS(player->pipeline), GST_MESSAGE_ERROR);
  g_autoptr(GError) error = NULL;
  g_autofree char *details = NULL;

  if (message)
    gst_message_parse_error(message, &error, &details);
  fail_if(error, "%s %s", error ? error->message : "", details);
  return TRUE;
}

void player_free(Player *player)
{
  has_no_error(player);
  gst_element_set_state(player->pipeline, GST_STATE_NULL);
  gst_object_unref(player->feeder);
  gst_object_unref(player->pipeline);
  g_free(player->reused);
  g_free(player);
}

GstElement *player_pipeline(Player *player)
{
  return player->pipeline;
}

GstElement *player_converter(Player *player)
{
  return player->converter;
}

void player_await_frames(Player *player, guint count)
{
  gint wanted = g_atomic_int_get(&player->frames) + (gint)count;

  AWAIT(has_no_error(player) && g_atomic_int_get(&player->frames) >= wanted);
}

gboolean player_await_overlap(Player *player)
{
  gint last = g_atomic_int_get(&player->frames) + PATIENT_FRAMES;

  AWAIT(has_no_error(player) &&
        (g_atomic_int_get(&player->overlapped) >= OVERLAPPED_FRAMES || g_atomic_int_get(&player->frames) > last));
  return g_atomic_int_get(&player->frames) <= last;
}

void player_reuse_memory(Player *player, gboolean reuses)
{
  g_atomic_int_set(&player->reuses_memory, reuses);
}

void player_expect_caps(Player *player, const char *caps)
{
  g_autoptr(GstCaps) wanted = gst_caps_from_string(caps);

  player_await_frames(player, FRAMES_UNDER_WAY);
  g_autoptr(GstCaps) got = gst_pad_get_current_caps(sink_pad(player));
  fail_unless(gst_caps_is_subset(got, wanted), "the sink did not get %s", caps);
  g_atomic_int_set(&player->excuses, 0);
}

void player_set_state(Player *player, GstState state)
{
  fail_if(gst_element_set_state(player->pipeline, state) == GST_STATE_CHANGE_FAILURE);
  AWAIT(has_no_error(player) &&
        gst_element_get_state(player->pipeline, NULL, NULL, GST_MSECOND) == GST_STATE_CHANGE_SUCCESS);
}

void player_seek(Player *player, guint frame)
{
  fail_unless(
      gst_element_seek_simple(player->pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, (gint64)frame * FRAME_TIME));
}

void player_set_caps(Player *player, const char *caps)
{
  g_autoptr(GstElement) filter = gst_bin_get_by_name(GST_BIN(player->branch), "caps");

  gst_util_set_object_arg(G_OBJECT(filter), "caps", caps);
}

/* The lock lets the request reach the source before a refusal does. No converter survives the other order. */
void player_race_caps(Player *player, const char *caps)
{
  GstPad *pad = player->branch->sinkpads->data;

  g_atomic_int_inc(&player->excuses);
  GST_PAD_STREAM_LOCK(pad);
  player_set_caps(player, caps);
  GST_PAD_STREAM_UNLOCK(pad);
}

typedef struct {
  Player *player;
  PlayerAction action;
  gpointer data;
  GstPadProbeReturn result;
  gint begun, done; /* atomic */
} Errand;

static GstPadProbeReturn run_errand(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Errand *errand = data;

  if (!g_atomic_int_compare_and_exchange(&errand->begun, FALSE, TRUE))
    return GST_PAD_PROBE_PASS;
  errand->action(errand->player, errand->data);
  if (errand->result != GST_PAD_PROBE_REMOVE)
    gst_pad_remove_probe(pad, info->id);
  g_atomic_int_set(&errand->done, TRUE);
  return errand->result;
}

static void act_in_probe(GstPad *pad, GstPadProbeType type, const Errand *what)
{
  Errand *errand = g_atomic_rc_box_new(Errand);

  *errand = *what;
  gst_pad_add_probe(pad, type, run_errand, g_atomic_rc_box_acquire(errand), g_atomic_rc_box_release);
  AWAIT(g_atomic_int_get(&errand->done));
  g_atomic_rc_box_release(errand);
}

static void replace_branch(Player *player, gpointer data)
{
  const char *const *parts = data;
  g_autoptr(GstElement) old = gst_object_ref(player->branch);

  g_atomic_int_inc(&player->excuses);
  gst_bin_remove(GST_BIN(player->pipeline), old);
  gst_element_set_state(old, GST_STATE_NULL);
  link_branch(player, parts[0], parts[1]);
}

void player_relink(Player *player, GstPadProbeType type, const char *filter, const char *caps)
{
  const char *parts[] = {filter, caps};

  act_in_probe(output_pad(player), type, &(Errand){player, replace_branch, parts, .result = GST_PAD_PROBE_REMOVE});
}

void player_act_instead_of_push(Player *player, PlayerAction action, gpointer data)
{
  g_atomic_int_inc(&player->excuses);
  act_in_probe(output_pad(player), GST_PAD_PROBE_TYPE_BUFFER,
               &(Errand){player, action, data, .result = GST_PAD_PROBE_DROP});
}

void player_act_in_sink(Player *player, PlayerAction action, gpointer data)
{
  act_in_probe(sink_pad(player), GST_PAD_PROBE_TYPE_BUFFER,
               &(Errand){player, action, data, .result = GST_PAD_PROBE_REMOVE});
}

/* The source is held up meanwhile, with no sign to the converter. */
static void act_in_source(Player *player, PlayerAction action, gpointer data)
{
  act_in_probe(player->feeder, GST_PAD_PROBE_TYPE_BUFFER,
               &(Errand){player, action, data, .result = GST_PAD_PROBE_REMOVE});
}

/* The frame that is in the probe has been drawn too. */
static void await_frames_under_way(Player *player, gpointer unused)
{
  AWAIT(g_atomic_int_get(&player->next) >=
        (g_atomic_int_get(&player->drawn) - 1 - player->delay) * player->outputs_per_frame);
  fail_unless(g_atomic_int_get(&player->next) <= (g_atomic_int_get(&player->drawn) - 1) * player->outputs_per_frame);
}

void player_stall(Player *player)
{
  act_in_source(player, await_frames_under_way, NULL);
}

static GstPadProbeReturn drop_eos(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  return GST_EVENT_TYPE(info->data) == GST_EVENT_EOS ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
}

typedef struct {
  const char *filter, *caps;
  gulong pause;
} Swap;

static void drain_and_replace_branch(Player *player, gpointer data)
{
  const Swap *swap = data;
  g_autoptr(GstElement) old = gst_object_ref(player->branch);

  gst_pad_add_probe(old->srcpads->data, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, drop_eos, NULL, NULL);
  gst_pad_send_event(old->sinkpads->data, gst_event_new_eos());
  g_usleep(swap->pause);
  gst_element_set_state(old, GST_STATE_NULL);
  g_usleep(swap->pause);
  gst_bin_remove(GST_BIN(player->pipeline), old);
  g_usleep(swap->pause);
  link_branch(player, swap->filter, swap->caps);
}

void player_swap_filter(Player *player, const char *filter, const char *caps, gulong pause)
{
  act_in_source(player, drain_and_replace_branch, &(Swap){filter, caps, pause});
}

static void replace_converter(Player *player, gpointer order)
{
  g_autoptr(GstElement) old = gst_object_ref(player->converter);
  GstPad *next = player->branch->sinkpads->data;

  if (GPOINTER_TO_INT(order) == PLAYER_STOP_FIRST)
    gst_element_set_state(old, GST_STATE_NULL);
  if (GPOINTER_TO_INT(order) == PLAYER_UNLINK_OUTPUT_FIRST)
    gst_pad_unlink(output_pad(player), next);
  gst_pad_unlink(player->feeder, old->sinkpads->data);
  gst_bin_remove(GST_BIN(player->pipeline), old);
  gst_element_set_state(old, GST_STATE_NULL);

  player->converter = gst_parse_launch(player->launch, NULL);
  gst_bin_add(GST_BIN(player->pipeline), player->converter);
  fail_unless(gst_pad_link_full(output_pad(player), next, GST_PAD_LINK_CHECK_NOTHING) == GST_PAD_LINK_OK);
  gst_element_sync_state_with_parent(player->converter);
  fail_unless(gst_pad_link(player->feeder, player->converter->sinkpads->data) == GST_PAD_LINK_OK);
}

typedef struct {
  GstPad *pad;
  Errand *errand;
} IdleProbe;

static void add_idle_probe(Player *player, gpointer data)
{
  const IdleProbe *idle = data;

  gst_pad_add_probe(idle->pad, GST_PAD_PROBE_TYPE_IDLE, run_errand, g_atomic_rc_box_acquire(idle->errand),
                    g_atomic_rc_box_release);
}

void player_replace_converter(Player *player, PlayerProbe probe, PlayerOrder order)
{
  if (probe == PLAYER_IN_SINK) {
    player_act_in_sink(player, replace_converter, GINT_TO_POINTER(order));
    return;
  }
  gboolean on_output = probe == PLAYER_OUTPUT_IS_IDLE || probe == PLAYER_OUTPUT_GOES_IDLE;
  Errand errand = {player, replace_converter, GINT_TO_POINTER(order), .result = GST_PAD_PROBE_REMOVE};
  IdleProbe idle = {on_output ? output_pad(player) : player->feeder, g_atomic_rc_box_dup(sizeof errand, &errand)};

  if (probe == PLAYER_FEEDER_IS_IDLE || probe == PLAYER_OUTPUT_IS_IDLE)
    act_in_source(player, add_idle_probe, &idle);
  else
    player_act_in_sink(player, add_idle_probe, &idle);
  AWAIT(g_atomic_int_get(&idle.errand->done));
  g_atomic_rc_box_release(idle.errand);
}

static GstPadProbeReturn answer_eos(GstPad *pad, GstPadProbeInfo *info, gpointer offers)
{
  g_atomic_int_inc((gint *)offers);
  gst_buffer_unref(info->data);
  GST_PAD_PROBE_INFO_FLOW_RETURN(info) = GST_FLOW_EOS;
  return GST_PAD_PROBE_HANDLED;
}

static void send_eos(Player *player, gpointer pause)
{
  g_usleep(GPOINTER_TO_UINT(pause));
  gst_element_send_event(player->pipeline, gst_event_new_eos());
}

static void await_end(Player *player)
{
  g_autoptr(GstMessage) end = NULL;

  AWAIT((end = gst_bus_pop_filtered(GST_ELEMENT_BUS(player->pipeline), GST_MESSAGE_EOS | GST_MESSAGE_ERROR)));
  fail_unless_equals_int(GST_MESSAGE_TYPE(end), GST_MESSAGE_EOS);
}

void player_end_from_sink(Player *player, guint pause)
{
  player_act_in_sink(player, send_eos, GUINT_TO_POINTER(pause));
  await_end(player);
  fail_unless_equals_int(g_atomic_int_get(&player->next), g_atomic_int_get(&player->drawn) * player->outputs_per_frame);
}

void player_end_by_flow(Player *player)
{
  gint offers = 0;
  gulong probe = gst_pad_add_probe(output_pad(player), GST_PAD_PROBE_TYPE_BUFFER, answer_eos, &offers, NULL);

  await_end(player);
  gst_pad_remove_probe(output_pad(player), probe);
  fail_unless_equals_int(g_atomic_int_get(&offers), 1);
}

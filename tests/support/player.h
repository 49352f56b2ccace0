/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A playing pipeline, as an application would have it:
 *
 *   videotestsrc ! CONVERTER ! [ FILTER ! capsfilter ] ! fakesink
 *
 * Each frame is noise from its number, and the sink checks its content and its place in the order.
 */
#pragma once

#include "rig.h"

typedef struct Player Player;
typedef void (*PlayerAction)(Player *player, gpointer data);

typedef struct {
  const char *converter;
  const char *filter;                 /* NULL is identity */
  guint source_buffers, sink_buffers; /* the sizes of fixed pools; 0 is no limit */
  gboolean seems_live;                /* to the converter; the source still prerolls and seeks */
  gboolean interlaced;                /* then the converter may hold back a frame, to deinterlace it */
  gboolean all_fields;                /* it always does, and makes a frame of each field */
} PlayerSetup;

/* It plays BGRx into NV12, and the first frames have arrived. */
Player *player_new(const PlayerSetup *setup);

/* Fails the test if there has been an error. */
void player_free(Player *player);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Player, player_free)

GstElement *player_pipeline(Player *player);
GstElement *player_converter(Player *player);

/* Fails the test if the stream ends or stalls first. */
void player_await_frames(Player *player, guint count);

/* Waits until frames have overlapped for a while, which takes a slow device. FALSE if they do not. */
gboolean player_await_overlap(Player *player);

/* Makes the source wrap one block of memory for every frame. */
void player_reuse_memory(Player *player, gboolean reuses);

/* Holds up the source until all that it has pushed has arrived. */
void player_stall(Player *player);

/* Waits until the frames that were under way have arrived, and checks that the latest had these caps. From then on no
 * frame may be missing. */
void player_expect_caps(Player *player, const char *caps);

void player_set_state(Player *player, GstState state);
void player_seek(Player *player, guint frame);

/* Changes the capsfilter. No frame may go missing, so the push must be past the filter, or blocked. */
void player_set_caps(Player *player, const char *caps);

/* The same at any moment. A frame that has just left the converter may be refused, as one of videoconvert's would. */
void player_race_caps(Player *player, const char *caps);

/* Replaces the filter and the capsfilter, in a probe of this type on the converter's source pad. That may cost a frame.
 */
void player_relink(Player *player, GstPadProbeType type, const char *filter, const char *caps);

/* The same as GStreamer's manual teaches: with the source held up, and an EOS to drain the old filter. There is a pause
 * of this many microseconds after each step. No frame may go missing. */
void player_swap_filter(Player *player, const char *filter, const char *caps, gulong pause);

/* Where an idle probe is, and whether it is called at once or at the end of a push. */
typedef enum {
  PLAYER_FEEDER_IS_IDLE,
  PLAYER_FEEDER_GOES_IDLE,
  PLAYER_OUTPUT_IS_IDLE,
  PLAYER_OUTPUT_GOES_IDLE,
  PLAYER_IN_SINK, /* no idle probe, but the sink's callback */
  PLAYER_N_PROBES,
} PlayerProbe;
typedef enum { PLAYER_UNLINK_INPUT_FIRST, PLAYER_UNLINK_OUTPUT_FIRST, PLAYER_STOP_FIRST, PLAYER_N_ORDERS } PlayerOrder;

/* Puts a new converter in the place of the old, in an idle probe. No frame may go missing. */
void player_replace_converter(Player *player, PlayerProbe probe, PlayerOrder order);

/* Each waits for the end of the stream. The first sends EOS to the pipeline from the sink's callback, after a pause.
 * The second answers a frame with GST_FLOW_EOS, and no other may follow. */
void player_end_from_sink(Player *player, guint pause);
void player_end_by_flow(Player *player);

/* Each runs `action` inside the next push, and waits for it. The first drops that frame at the converter's pad. */
void player_act_instead_of_push(Player *player, PlayerAction action, gpointer data);
void player_act_in_sink(Player *player, PlayerAction action, gpointer data);

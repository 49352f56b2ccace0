/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The benchmark measures real pipelines, most of them from host memory to host memory. Each measurement runs in a
 * process of its own, so that no contender warms a driver up for the next, or takes the others down with it. */
#pragma once

#include "tests/support/demosaic.h"
#include "tests/support/tensor.h"

typedef enum {
  INPUT_POOL,    /* from the pool that the converter proposes, like videotestsrc or jpegdec */
  INPUT_FOREIGN, /* from a pool of the source's own, like ximagesrc */
  INPUT_FRESH,   /* a new GstMemory for every frame, like appsrc */
  INPUT_DECODER, /* a copy of a buffer from that pool which is still mapped for writing, like avdec_h264 */
  INPUT_MEMFD,   /* a new share of one of a few fd memories, like pipewiresrc */
  INPUT_CUDA,    /* from the pool that the converter proposes, in CUDA memory */
  INPUT_NVDEC,   /* from nvh264dec, in CUDA memory */
} Input;

typedef enum {
  CLCSC,
  LINK,        /* an upload and a download at once, with no kernel */
  HARNESS,     /* no converter at all */
  KERNELS,     /* clcsc's alone, on frames that are already on the device */
  UNTURNED,    /* the same for the scenario without its turn */
  DEVICE_COPY, /* a copy there that touches as many bytes */
  SYNCHRONOUS,
  UNPINNED,
  PROGRESSIVE, /* the same output from a progressive frame for each field */
  NO_SUBTITLES,
  VIDEOCONVERT, /* after bayer2rgb, for a mosaic */
  LIBYUV,
  LIBYUV_SINGLE, /* on one thread */
  GL,
  CUDA,
  LIBYUV_BILINEAR, /* with its filter for chroma */
  SWSCALE,
  ZIMG,
  FFMPEG,      /* its zscale and tonemap filters, its bwdif or its lut3d, on as many threads as clcsc has */
  WAITING,     /* clcsc with fallback=false, in a live stream */
  TOP_RUNG,    /* a ladder's largest size alone */
  HOST_LADDER, /* a ladder whose tee has frames in the host's memory */
  DECODER_ALONE,
  BLOB, /* videoconvertscale, followed by OpenCV's blobFromImage */
  N_CONTENDERS,
} Contender;

#define WITH(contender) (1U << (contender))
#define BY_DEFAULT "by default"

typedef struct {
  const char *in, *out;
  int width, height;
  guint contenders; /* beside clcsc and the harness */
  Input input;
  int pace;           /* frames a second that come out; 0 is flat out */
  int pipelines;      /* 0 is one */
  const char *method; /* NULL unless it scales; BY_DEFAULT leaves each converter its own */
  int out_width, out_height;
  gboolean turns;          /* by 90r, at the same size */
  gboolean maps_hdr;       /* from PQ to BT.709 */
  gboolean repeats_chroma; /* with chroma-mode=none */
  gboolean deinterlaces;   /* a frame comes out for each field */
  gboolean has_subtitles;  /* two lines from textoverlay, which never change */
  const Grading *grading;  /* may be NULL */
  gboolean is_linear;      /* the input is, and the output is BT.709 */
  gboolean without_device; /* clcsc then converts in C */
  gboolean prefers_c;      /* clcsc converts in C by choice, as it does for objects on a CPU device */
  int threads;             /* for that, and for the peers on the CPU */
  gboolean cold;           /* live, with empty caches: what is measured is the longest gap */
  gboolean to_cuda;        /* the output is in CUDA memory */
  gboolean ladder;         /* through a tee to the output's size, and to two thirds and a third of it */
  int objects;             /* with TENSOR: boxes on each frame, all new, which make one batch */
} Scenario;

/* For `out`: a normalised tensor of floats, in planes. */
#define TENSOR "float32"

static inline gboolean scenario_makes_tensors(const Scenario *scenario)
{
  return g_str_equal(scenario->out, TENSOR);
}

static inline int scenario_outputs_per_frame(const Scenario *scenario)
{
  return scenario->deinterlaces ? 2 : 1;
}

enum { RUNGS = 3 };

/* Frames are held back this long, so that none is still in the CPU's cache when it comes round again. */
enum { HELD_FRAMES = 12 };

static inline gboolean scenario_uses_cuda(const Scenario *scenario)
{
  return scenario->input == INPUT_CUDA || scenario->input == INPUT_NVDEC;
}

/* Each has a list of scenarios. */
typedef enum { TARGET_CPU_DEVICE, TARGET_GPU, TARGET_FALLBACK } Target;

enum { N_FIGURES = 8 };

typedef union {
  struct {
    double fps; /* 0 if the contender could not run */
    double cpu_ms, latency_ms, first_frame_ms;
    double least_share;   /* the slowest pipeline's, where 1 is an even share */
    double device_memory; /* what the kernels need, where 1 is their two frames */
    double longest_gap_ms, frames_on_cpu;
  };
  double all[N_FIGURES];
} Figures;
G_STATIC_ASSERT(sizeof(Figures) == N_FIGURES * sizeof(double));

enum { MAX_ROUNDS = 15 };

typedef struct {
  Scenario scenario;
  int rounds;
  Figures runs[N_CONTENDERS][MAX_ROUNDS];
} Outcome;

/* scenarios.c. `pairs` above 0 gives that many seeded format pairs instead of the usual list.
 * `threads` is for the fallback and its peers; beside a device, they have all the processors. */
GArray *list_scenarios(Target target, int pairs, int threads);
char *scenario_name(const Scenario *scenario);

/* The method that clcsc scales by. */
const char *scenario_method(const Scenario *scenario);

const char *contender_name(Contender contender);
GstCaps *scenario_caps(const Scenario *scenario, gboolean output);

Shape scenario_shape(const Scenario *scenario);
gsize scenario_bytes(const Scenario *scenario, gboolean output);

/* Rung 0 is the scenario itself. */
Scenario scenario_rung(const Scenario *scenario, int rung);

/* launch-lines.c. All of a contender's pipeline but its source. Frames pass the element `head` on their way into the
 * converter, and end in `sink0`, and in `sink1` and so on if there are rungs. */
char *launch_line(const Scenario *scenario, Contender contender);

/* pipelines.c. With `verifies`, the last frame of the run is held to the reference. */
gboolean measure_pipelines(const Scenario *scenario, Contender contender, double seconds, gboolean verifies,
                           Figures *figures, GError **error);

/* The last two frames that have passed a pad. */
typedef struct {
  GstPad *pad;
  GstBuffer *frame, *frame_before;
} Last;

/* verify.c. Holds the last output to the reference. */
gboolean verify_output(const Last *input, const Last *output, const Scenario *scenario, GError **error);

/* opencv.c. Adds the time that blobFromImage takes to the figures of a pipeline that ends in RGB. */
gboolean add_blob_time(const Scenario *scenario, double seconds, Figures *figures, GError **error);

/* ffmpeg.c */
gboolean measure_ffmpeg(const Scenario *scenario, Figures *figures, GError **error);

/* gaps.c */
gboolean measure_gaps(const Scenario *scenario, Contender contender, Figures *figures, GError **error);

/* kernels.c */
gboolean measure_kernels(const Scenario *scenario, gboolean only_copies, double seconds, Figures *figures,
                         GError **error);

/* link.c */
gboolean measure_link(const Scenario *scenario, double seconds, Figures *figures, GError **error);

/* source.c. Its frames are noise that costs nothing after the first few, but for a decoder's copy. */
GstElement *noise_source_new(Input input, int pace, int objects);
void noise_source_finish(GstElement *source);
gint64 noise_source_sent_at(GstElement *source, guint64 number);

/* Makes it send these buffers round and round instead, which it takes. */
void noise_source_replay(GstElement *source, GPtrArray *clip);

/* clip.c. A second of H.264 in the scenario's size, a buffer for each frame. */
GPtrArray *encode_clip(const Scenario *scenario, GError **error);

/* peer.c. Makes the element `peer`, whose properties are `contender` and `n-threads`. */
void register_peer(void);

/* report.c. `outcomes` is an array of Outcome. Finding a median sorts the values. */
double median(double *values, gsize count);
void print_outcomes(const GArray *outcomes);
void print_spread(const GArray *outcomes, Contender peer);
gboolean save_outcomes(const GArray *outcomes, const char *device, const char *folder, GError **error);

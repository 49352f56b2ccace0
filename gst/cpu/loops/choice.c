/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "loops.h"

extern const GstClcscLoops gst_clcsc_loops_plain, gst_clcsc_loops_sse4, gst_clcsc_loops_avx2, gst_clcsc_loops_avx512,
    gst_clcsc_loops_neon;

const GstClcscLoops *const *gst_clcsc_loops_available(void)
{
  static const GstClcscLoops *available[5] = {&gst_clcsc_loops_plain};
  static gsize filled;

  if (g_once_init_enter(&filled)) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("sse4.1"))
      available[1] = &gst_clcsc_loops_sse4;
    if (__builtin_cpu_supports("avx2"))
      available[2] = &gst_clcsc_loops_avx2;
    /* The first processors with AVX-512 lack this part of it, and slow down when the rest is used. */
    if (__builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vl"))
      available[3] = &gst_clcsc_loops_avx512;
#elif defined(__aarch64__) && G_BYTE_ORDER == G_LITTLE_ENDIAN
    available[1] = &gst_clcsc_loops_neon;
#endif
    g_once_init_leave(&filled, 1);
  }
  return available;
}

const GstClcscLoops *gst_clcsc_loops_choose(void)
{
  const GstClcscLoops *const *loops = gst_clcsc_loops_available();

  while (loops[1])
    loops++;
  return *loops;
}

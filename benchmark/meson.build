# SPDX-License-Identifier: LGPL-2.1-or-later
# Meson would remember for good that a header was missing, so it is asked for libyuv only once that is there.
libyuv_header = run_command(cc.cmd_array(), get_option('c_args'), '-E', '-include', 'libyuv.h', '-xc', '/dev/null',
                            check: false)
libyuv = libyuv_header.returncode() == 0 ? cc.find_library('yuv', required: false) : dependency('', required: false)

benchmark_program = executable(
  'clcsc-benchmark',
  'clip.c', 'ffmpeg.c', 'gaps.c', 'kernels.c', 'launch-lines.c', 'link.c', 'main.c', 'pipelines.c', 'report.c',
  'scenarios.c', 'source.c',
  reference_sources, libyuv.found() ? 'libyuv.c' : [],
  c_args: libyuv.found() ? '-DHAVE_LIBYUV' : [],
  link_with: [layers, reference],
  include_directories: includes,
  dependencies: [plugin_dependencies, libyuv],
)

# SPDX-License-Identifier: LGPL-2.1-or-later
# Meson would remember for good that a header was missing, so it is asked for libyuv only once that is there.
libyuv_header = run_command(cc.cmd_array(), get_option('c_args'), '-E', '-include', 'libyuv.h', '-xc', '/dev/null',
                            check: false)
libyuv = libyuv_header.returncode() == 0 ? cc.find_library('yuv', required: false) : dependency('', required: false)
swscale = dependency('libswscale', include_type: 'system', required: false)
zimg_scaler = dependency('zimg', include_type: 'system', required: false)

peer_sources = ['peer.c']
peer_options = []
foreach name, found : {'libyuv': libyuv.found(), 'swscale': swscale.found(), 'zimg': zimg_scaler.found() and libyuv.found()}
  if found
    peer_sources += name + '.c'
    peer_options += '-DHAVE_' + name.to_upper()
  endif
endforeach

benchmark_program = executable(
  'clcsc-benchmark',
  'clip.c', 'ffmpeg.c', 'gaps.c', 'kernels.c', 'launch-lines.c', 'link.c', 'main.c', 'opencv.c', 'pipelines.c',
  'report.c', 'scenarios.c', 'source.c', 'verify.c',
  reference_sources, peer_sources,
  c_args: peer_options,
  c_pch: '../gst/pch/gstreamer.h',
  link_with: [layers, reference],
  include_directories: includes,
  dependencies: [plugin_dependencies, libyuv, swscale, zimg_scaler],
)

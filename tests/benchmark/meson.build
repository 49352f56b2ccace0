libyuv = cc.find_library('yuv', has_headers: 'libyuv.h', required: false)

benchmark_program = executable(
  'clcsc-benchmark',
  'link.c', 'main.c', 'pipelines.c', 'report.c', 'scenarios.c', 'source.c', reference_sources,
  libyuv.found() ? 'libyuv.c' : [],
  c_args: libyuv.found() ? '-DHAVE_LIBYUV' : [],
  link_with: layers,
  dependencies: [plugin_dependencies, libyuv],
)

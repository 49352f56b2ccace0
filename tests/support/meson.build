# SPDX-License-Identifier: LGPL-2.1-or-later
# The reference in doubles and the imitations of real sources. The benchmark checks its frames with them too.
reference_sources = files('frame.c', 'sources.c')

# Its arithmetic touches none of the plugin's memory, and under a sanitizer it would take most of a test's time.
reference = static_library(
  'reference',
  'deinterlace.c', 'demosaic.c', 'grading.c', 'hdr.c', 'picture.c', 'reference.c', 'resample.c', 'tensor.c',
  c_args: ['-O2', '-fno-sanitize=all'],
  include_directories: includes,
  dependencies: gst_video,
  build_by_default: false,
)

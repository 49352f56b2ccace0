# SPDX-License-Identifier: LGPL-2.1-or-later
project(
  'clcsc', 'c',
  version: '2.0.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
# Results are the kernels', and the same on every processor, only if no product is fused with a sum.
add_project_arguments(
  '-D_GNU_SOURCE', '-ffp-contract=off',
  cc.get_supported_arguments(
    '-Wconversion', '-Wformat=2', '-Wmissing-prototypes', '-Wshadow', '-Wstrict-prototypes', '-Wundef', '-Wvla',
    '-Wwrite-strings', '-Wno-missing-field-initializers', '-Wno-unused-parameter',
  ),
  language: 'c',
)

gst_version = '>= 1.22'
gst = dependency('gstreamer-1.0', version: gst_version, include_type: 'system')
gst_video = [gst, dependency('gstreamer-video-1.0', version: gst_version, include_type: 'system')]
gst_allocators = dependency('gstreamer-allocators-1.0', version: gst_version, include_type: 'system')
opencl = dependency('OpenCL', include_type: 'system')
libm = cc.find_library('m', required: false)
libdl = dependency('dl')

gst_plugin_dir = dependency('gstreamer-1.0').get_variable(pkgconfig: 'pluginsdir', default_value: '')
plugin_dir = get_option('libdir') / 'gstreamer-1.0'

# A header of another folder is named from gst/ or from the top: "image/frame.h", "kernels/io/arguments.h".
includes = include_directories('gst', '.')

subdir('kernels')
subdir('gst')
if not meson.is_subproject()
  subdir('tests/support')
  foreach part : ['examples', 'benchmark', 'tests']
    if get_option(part).allowed()
      subdir(part)
    endif
  endforeach
endif

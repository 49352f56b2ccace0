plan_sources = files(
  'plan/affine.c', 'plan/build-options.c', 'plan/chroma.c', 'plan/colour.c', 'plan/error.c', 'plan/fd-memory.c',
  'plan/filter.c', 'plan/fixed.c', 'plan/frame.c', 'plan/geometry.c', 'plan/layout.c', 'plan/light.c', 'plan/passes.c',
  'plan/plan.c',
)
opencl_sources = files(
  'opencl/allocator.c', 'opencl/block.c', 'opencl/cache.c', 'opencl/choice.c', 'opencl/commands.c', 'opencl/context.c',
  'opencl/converter.c', 'opencl/copier.c', 'opencl/copy.c', 'opencl/device.c', 'opencl/driver.c',
  'opencl/environment.c', 'opencl/launcher.c', 'opencl/pinning.c', 'opencl/program.c', 'opencl/ram.c',
  'opencl/registry.c', 'opencl/route.c', 'opencl/selftest.c', 'opencl/slack.c', 'opencl/traits.c',
)
element_sources = files(
  'allocation.c', 'converting.c', 'element.c', 'engine.c', 'enums.c', 'fallback.c', 'metas.c', 'negotiation.c',
  'overlays.c', 'plugin.c', 'qos.c', 'queue.c', 'report.c', 'settings.c', 'sizing.c', 'streaming.c',
)
plugin_dependencies = [gst_video, gst_allocators, opencl, libm]

# The layers below the elements, for the plugin, the device list and the tests.
layers = static_library(
  'clcsc-layers',
  plan_sources, opencl_sources, kernel_source,
  include_directories: includes,
  dependencies: plugin_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

plugin = library(
  'gstclcsc',
  element_sources,
  c_args: ['-DPACKAGE="clcsc"', '-DVERSION="@0@"'.format(meson.project_version())],
  objects: layers.extract_all_objects(recursive: false),
  include_directories: includes,
  dependencies: plugin_dependencies,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugin_dir,
)
clcsc_dep = declare_dependency(link_with: plugin, dependencies: plugin_dependencies)
meson.override_dependency('gstclcsc', clcsc_dep)

list_devices = executable(
  'clcsc-devices',
  'list-devices.c',
  link_with: layers,
  include_directories: includes,
  dependencies: plugin_dependencies,
  install: true,
)
plugin_build_dir = meson.current_build_dir()

if get_option('default_library') != 'shared'
  import('pkgconfig').generate(
    plugin,
    description: 'The clcsc GStreamer plugin, for GST_PLUGIN_STATIC_REGISTER',
    install_dir: plugin_dir / 'pkgconfig',
    libraries: ['-lOpenCL'],
    requires: ['gstreamer-video-1.0', 'gstreamer-allocators-1.0'],
  )
endif
installed_in = get_option('prefix') / plugin_dir
if get_option('default_library') != 'static' and installed_in != gst_plugin_dir
  meson.add_install_script('echo', 'For GStreamer to find the plugin, set GST_PLUGIN_PATH=' + installed_in)
endif

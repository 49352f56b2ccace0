# SPDX-License-Identifier: LGPL-2.1-or-later
build_info = configuration_data()
build_info.set_quoted('PACKAGE', meson.project_name())
build_info.set_quoted('PACKAGE_ORIGIN', get_option('package-origin'))
build_info.set_quoted('VERSION', meson.project_version())
configure_file(output: 'build-info.h', configuration: build_info)

image_sources = files(
  'image/affine.c', 'image/bayer.c', 'image/chroma.c', 'image/colorimetry.c', 'image/cuda.c', 'image/error.c',
  'image/fd-memory.c', 'image/frame.c', 'image/image.c', 'image/layout.c', 'image/tensor.c', 'image/turn.c',
  'image/video-info.c',
)
graph_sources = files(
  'graph/alpha.c', 'graph/builder.c', 'graph/colour.c', 'graph/cube-file.c', 'graph/deinterlacing.c', 'graph/design.c',
  'graph/fields.c', 'graph/filter.c', 'graph/fixed.c', 'graph/formula.c', 'graph/geometry.c', 'graph/grading.c',
  'graph/graph.c', 'graph/hdr.c', 'graph/light.c', 'graph/missing.c', 'graph/objects.c', 'graph/operation.c',
  'graph/options.c', 'graph/order.c', 'graph/output.c', 'graph/overlays.c', 'graph/pass.c', 'graph/print.c',
  'graph/row-runs.c', 'graph/split.c', 'graph/tensor.c',
)
cpu_sources = files(
  'cpu/allocator.c', 'cpu/backend.c', 'cpu/bands.c', 'cpu/copy.c', 'cpu/deinterlace.c', 'cpu/fixed-point.c',
  'cpu/host-block.c', 'cpu/loops/choice.c', 'cpu/objects.c', 'cpu/overlay-picture.c', 'cpu/packing.c', 'cpu/passes.c',
  'cpu/resources.c', 'cpu/rows/chain.c', 'cpu/rows/chroma.c', 'cpu/rows/colour.c', 'cpu/rows/demosaic.c',
  'cpu/rows/overlays.c', 'cpu/rows/read.c', 'cpu/rows/samples.c', 'cpu/rows/scale.c', 'cpu/rows/shuffle.c',
  'cpu/rows/step.c', 'cpu/rows/write.c', 'cpu/thread-count.c', 'cpu/touched.c', 'cpu/turn.c', 'cpu/video-converter.c',
  'cpu/view.c', 'cpu/workers.c',
)
opencl_sources = files(
  'opencl/backend.c', 'opencl/banding.c', 'opencl/converter.c', 'opencl/device/choice.c',
  'opencl/device/command-queue.c', 'opencl/device/context.c', 'opencl/device/device.c', 'opencl/device/driver.c',
  'opencl/device/environment.c', 'opencl/device/quirks.c', 'opencl/memory/cuda-import.c',
  'opencl/memory/cuda-staging.c', 'opencl/memory/device-copy.c', 'opencl/memory/external.c',
  'opencl/memory/host-import.c', 'opencl/memory/pinned-allocator.c', 'opencl/memory/pinning.c',
  'opencl/memory/region.c', 'opencl/memory/resident.c', 'opencl/memory/transfer.c', 'opencl/program/cache.c',
  'opencl/program/dispatch.c', 'opencl/program/kernel-arguments.c', 'opencl/program/object-table.c',
  'opencl/program/overlay-buffer.c', 'opencl/program/prelude.c', 'opencl/program/program.c',
  'opencl/program/scaler-tables.c', 'opencl/program/tiling.c', 'opencl/self-test.c',
)
stream_sources = files(
  'stream/engine.c', 'stream/history.c', 'stream/job-queue.c', 'stream/overlay-cache.c', 'stream/report.c',
  'stream/timing.c',
)
element_sources = files(
  'element/allocation.c', 'element/balance.c', 'element/bayer-element.c', 'element/blending.c', 'element/caps.c',
  'element/colour-caps.c', 'element/configuring.c', 'element/consumer.c', 'element/converting.c', 'element/cuda.c',
  'element/deinterlacing.c', 'element/element.c', 'element/enums.c', 'element/feeding.c', 'element/field-caps.c',
  'element/field-stamps.c', 'element/hold.c', 'element/lut-file.c', 'element/memory-caps.c', 'element/metas.c',
  'element/negotiation.c', 'element/neighbours.c', 'element/objects.c', 'element/offers.c', 'element/orientation.c',
  'element/overlays.c', 'element/picture-meta.c', 'element/plugin.c', 'element/properties.c', 'element/pushing.c',
  'element/qos.c', 'element/removal.c', 'element/scale-element.c', 'element/sizing.c', 'element/stand-ins.c',
  'element/streaming.c', 'element/task-pool.c', 'element/tensor-caps.c', 'element/tensor-element.c',
  'element/tensors.c', 'element/tracer.c',
)
plugin_dependencies = [gst_video, gst_allocators, opencl, libm, libdl]

# The loops of the back end in C, for each instruction set. They are slow unless they are vectorised, whatever the build
# type. Only AddressSanitizer is spared that, which would take minutes.
optimisation = get_option('b_sanitize').contains('address') ? '-O1' : '-O3'
instruction_sets = {'plain': ['-DHAS_SIMD=0', '-DVECTOR_BYTES=16']}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'sse4': ['-DHAS_SIMD=1', '-DVECTOR_BYTES=16', '-msse4.1'],
    'avx2': ['-DHAS_SIMD=1', '-DVECTOR_BYTES=32', '-mavx2', '-mtune=haswell'],
    'avx512': ['-DHAS_SIMD=1', '-DVECTOR_BYTES=64', '-mavx512vbmi', '-mavx512vl', '-mprefer-vector-width=512'],
  }
elif host_machine.cpu_family() == 'aarch64' and host_machine.endian() == 'little'
  instruction_sets += {'neon': ['-DHAS_SIMD=1', '-DVECTOR_BYTES=16']}
endif
loops = []
foreach name, options : instruction_sets
  loops += static_library(
    'clcsc-loops-' + name,
    'cpu/loops/loops.c',
    c_args: ['-DINSTRUCTION_SET=' + name, optimisation, '-fno-trapping-math', '-fno-math-errno', options],
    include_directories: includes,
    dependencies: gst_video,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ).extract_all_objects(recursive: false)
endforeach

# The layers below the elements, for the plugin, the device list and the tests.
layers = static_library(
  'clcsc-layers',
  image_sources, graph_sources, cpu_sources, opencl_sources, stream_sources, kernel_source,
  objects: loops,
  c_pch: 'pch/gstreamer.h',
  include_directories: includes,
  dependencies: plugin_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

plugin = library(
  'gstclcsc',
  element_sources,
  objects: layers.extract_all_objects(recursive: true),
  c_pch: 'pch/gstreamer.h',
  include_directories: includes,
  dependencies: plugin_dependencies,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugin_dir,
)
clcsc_dep = declare_dependency(link_with: plugin, dependencies: plugin_dependencies)
meson.override_dependency('gstclcsc', clcsc_dep)

if get_option('tools').allowed()
  list_devices = executable(
    'clcsc-devices',
    'tools/list-devices.c',
    link_with: layers,
    include_directories: includes,
    dependencies: plugin_dependencies,
    install: true,
  )
  install_man('tools/clcsc-devices.1')
endif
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

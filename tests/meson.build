# SPDX-License-Identifier: LGPL-2.1-or-later
# The tests run the examples, the benchmark and clcsc-devices too.
has_all_parts = get_option('examples').allowed() and get_option('benchmark').allowed() and get_option('tools').allowed()
if not get_option('tests').require(has_all_parts, error_message: 'they need the examples, the benchmark and the tools').allowed()
  subdir_done()
endif

gst_check = dependency('gstreamer-check-1.0', version: gst_version, include_type: 'system', required: get_option('tests'))
gst_controller = dependency('gstreamer-controller-1.0', version: gst_version, include_type: 'system')
zimg = dependency('zimg', include_type: 'system', required: get_option('tests'))
if not gst_check.found() or not zimg.found() or get_option('default_library') == 'static'
  subdir_done()
endif

# The folders mirror the source's. For each suite: its file, whether it also runs with GST_CLCSC_PROFILE=discrete, and
# its priority, so that the slowest start first.
suites = [
  ['tools/listing', false, 0],
  ['element/applications', true, 2], ['element/geometry', true, 1], ['element/lifetime', true, 5],
  ['element/monkey', true, 4], ['element/negotiation', false, 0], ['element/pipelines', true, 2],
  ['element/flow', true, 1], ['element/streams', true, 2], ['element/turning', false, 1],
  ['element/colorimetry', false, 2], ['element/tracer', false, 2], ['element/sizes', false, 0],
  ['element/memory-caps', false, 0], ['element/hold', false, 1], ['element/neighbours', true, 2],
  ['element/objects', true, 5], ['element/tensor-caps', false, 0], ['element/fields', false, 1],
  ['element/blending', true, 3], ['element/adjusting', true, 3], ['element/bayer', false, 2],
  ['stream/deferring', true, 2],
  ['stream/faults', true, 8], ['stream/history', true, 5], ['stream/live', true, 3],
  ['opencl/device/devices', false, 1],
  ['opencl/memory/cuda', false, 5],
  ['opencl/memory/descriptors', true, 1], ['opencl/memory/fresh', false, -1], ['opencl/memory/memory', true, 1],
  ['opencl/memory/routes', false, 1], ['opencl/memory/resident', true, 5],
  ['opencl/program/cache', false, 1], ['opencl/program/source', true, 1], ['opencl/self-test', true, 4],
  ['opencl/banding', false, 2],
  ['cpu/copy', false, 0], ['cpu/loops', false, 1], ['cpu/recycling', true, 1], ['cpu/threads', false, 0],
  ['cpu/resources', false, 0], ['image/buffers', true, 1], ['graph/graph', false, 0], ['graph/cube-file', false, 0],
  ['kernels/programs', true, 9],
]

# The suite `slow` has these, and every run with that profile. The quick test leaves it out. .ci/run names each.
slow_suites = ['cache', 'lifetime', 'pipelines', 'self-test']

# These start a few programs many times, which is quicker from the plugin's cache. For the others it is off, since PoCL
# compiles a program a second time to store it.
caching_suites = ['applications', 'cuda', 'deferring', 'descriptors', 'flow', 'fresh', 'hold', 'lifetime', 'memory', 'monkey',
                  'neighbours', 'objects', 'pipelines', 'recycling', 'resident', 'routes', 'streams']

# These need a free core, since a thread that waits for one looks idle to the element.
lone_suites = ['fresh']

# These run on the back end in C. On a device they spend minutes in its compiler, and so are in the suite `long`.
sweeps = ['alpha', 'deinterlacing', 'demosaicing', 'formats', 'gamuts', 'grading', 'hdr', 'options', 'overlays',
          'pictures', 'scaling', 'tensors', 'turns']

suite_sources = ['element/nvidia.c', 'kernels/compilers.c', 'kernels/races.c']
foreach suite : suites
  suite_sources += suite[0] + '.c'
endforeach
foreach name : sweeps
  suite_sources += 'kernels' / name + '.c'
endforeach

test_program = executable(
  'clcsc-tests',
  'main.c', suite_sources, reference_sources,
  'support/cuda.c', 'support/faulty.c', 'support/faulty-commands.c', 'support/faulty-devices.c',
  'support/faulty-external.c', 'support/faulty-habits.c', 'support/overlap.c', 'support/player.c', 'support/rig.c',
  'support/fields.c', 'support/overlays.c', 'support/tensor-rig.c',
  get_option('b_sanitize') == 'thread' ? 'support/tsan-glib.c' : [],
  c_pch: '../gst/pch/gstreamer.h',
  link_with: [layers, reference],
  include_directories: includes,
  dependencies: [plugin_dependencies, gst_check, gst_controller, zimg],
  # The plugin finds the faulty driver's functions here, ahead of the loader's.
  export_dynamic: true,
  link_args: '-Wl,--no-as-needed',
)
aborting_driver = shared_module('aborting-driver', 'support/aborting-driver.c')
cuda_driver = shared_module('cuda-driver', 'support/cuda-driver.c', dependencies: gst, link_args: '-Wl,-soname,libcuda.so.1')

test_environment = {
  # PoCL compiles a kernel at its first launch, which on a busy machine can take longer than a frame is given.
  'GST_CLCSC_TIMEOUT_MS': '60000',
  'CLCSC_ABORTING_DRIVER': aborting_driver.full_path(),
  'CLCSC_CUDA_DRIVER': cuda_driver.full_path(),
  'CLCSC_SOURCE_DIR': meson.project_source_root(),
  'GST_PLUGIN_PATH': plugin_build_dir,
  'GST_REGISTRY_FORK': 'no',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
}
if get_option('b_sanitize') != 'none'
  test_environment += {'CLCSC_TEST_SANITIZED': '1'}
endif

foreach profile : ['', 'discrete']
  settings = environment(test_environment + {'GST_CLCSC_PROFILE': profile})
  settings.prepend('PATH', plugin_build_dir)
  caching = settings
  caching.set('GST_CLCSC_CACHE_DIR', meson.current_build_dir() / 'kernel-cache')
  label = profile == '' ? '' : '-' + profile
  common = [plugin, list_devices, aborting_driver, cuda_driver]
  foreach suite : suites
    if profile == '' or suite[1]
      name = suite[0].split('/')[-1]
      test(name + label, test_program, args: name.underscorify(), depends: common,
           env: name in caching_suites ? caching : settings,
           suite: [name] + (profile != '' or name in slow_suites ? ['slow'] : []) + (profile != '' ? [profile] : []),
           priority: suite[2], is_parallel: name not in lone_suites, timeout: 900)
    endif
  endforeach
  foreach name : sweeps
    test(name + '-on-device' + label, test_program, args: name, env: settings, depends: common, suite: [name + '-on-device', 'long'],
         priority: 5, timeout: 900)
  endforeach
  test('races' + label, find_program('kernels/under-oclgrind'), args: [test_program, 'races'], env: settings,
       depends: common, suite: ['races', 'slow'], priority: 5, timeout: 900)
endforeach

test('compilers', test_program, args: 'compilers', env: test_environment, depends: plugin, suite: ['compilers', 'slow'],
     timeout: 900)
# By itself, because it watches the card's free memory.
test('nvidia', test_program, args: 'nvidia', env: test_environment, depends: plugin, suite: 'nvidia', is_parallel: false,
     timeout: 900)
foreach name : sweeps
  test(name, test_program, args: name, env: test_environment + {'CLCSC_TEST_WITHOUT_DEVICE': '1'}, depends: plugin,
       suite: [name, 'without-device'], timeout: 900)
endforeach

program_environment = test_environment + {'GST_CLCSC_CACHE_DIR': '', 'PYTHONDONTWRITEBYTECODE': '1'}
test('recipes', find_program('recipes.py'), env: program_environment, depends: [plugin, cuda_driver],
     suite: ['recipes', 'slow'], priority: 2, timeout: 300)
test('clips', find_program('clips.py'), env: program_environment + {'CLCSC_TEST_WITHOUT_DEVICE': '1'}, depends: plugin,
     suite: ['clips', 'slow'], priority: 2, timeout: 300)
test('broadcast', find_program('broadcast.py'), env: program_environment, depends: plugin, suite: ['broadcast', 'slow'],
     priority: 2, timeout: 300)
test('cameras', find_program('cameras.py'), depends: plugin, suite: ['cameras', 'slow'], priority: 2, timeout: 300,
     env: program_environment + {'GST_CLCSC_CACHE_DIR': meson.current_build_dir() / 'kernel-cache'})
test('training', find_program('training.py'), depends: plugin, suite: ['training', 'slow'], priority: 2, timeout: 300,
     env: program_environment + {'GST_CLCSC_CACHE_DIR': meson.current_build_dir() / 'kernel-cache'})
test('examples', find_program('examples.py'), args: examples_build_dir, env: program_environment,
     depends: [plugin, examples, benchmark_program], suite: ['examples', 'slow'], priority: 2, timeout: 300)
test('shipping', find_program('shipping'), args: meson.project_source_root(), suite: ['shipping', 'slow'],
     priority: 8, timeout: 600)

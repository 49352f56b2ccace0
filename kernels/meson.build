kernel_source = custom_target(
  'kernel-source',
  input: 'program.cl',
  output: 'kernel-source.c',
  depend_files: files(
    'entry/blocks.cl', 'entry/rows.cl', 'io/arguments.h', 'io/layout.cl', 'io/lines.cl', 'io/prefetch.cl',
    'lanes/avx2.cl', 'lanes/float8.cl', 'lanes/scalar.cl', 'lanes/ushort16.cl', 'stages/all.cl', 'stages/chroma.cl',
    'stages/convert.cl', 'stages/matrix.cl', 'stages/scale.cl', 'stages/write.cl',
  ),
  command: [find_program('embed.py'), '@INPUT@', '@OUTPUT@'],
)

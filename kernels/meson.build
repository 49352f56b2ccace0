kernel_source = custom_target(
  'kernel-source',
  input: 'program.cl',
  output: 'kernel-source.c',
  depend_files: files(
    'arguments.h', 'arithmetic.cl', 'avx2.cl', 'blocks.cl', 'chroma.cl', 'colour.cl', 'convert.cl', 'layout.cl', 'lines.cl',
    'prefetch.cl', 'repack.cl', 'rows.cl', 'scale.cl', 'single.cl', 'store.cl', 'wide.cl',
  ),
  command: [find_program('embed.py'), '@INPUT@', '@OUTPUT@'],
)

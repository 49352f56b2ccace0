# SPDX-License-Identifier: LGPL-2.1-or-later
kernel_source = custom_target(
  'kernel-source',
  input: 'program.cl',
  output: 'kernel-source.c',
  depfile: 'kernel-source.d',
  command: [find_program('embed.py'), '@INPUT@', '@OUTPUT@', '@DEPFILE@'],
)

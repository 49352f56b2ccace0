# SPDX-License-Identifier: LGPL-2.1-or-later
project('consumer', 'c')
clcsc = dependency('gstclcsc', fallback: 'clcsc', default_options: ['default_library=static'])
executable('consumer', 'main.c', dependencies: clcsc)

project('consumer', 'c')
clcsc = dependency('gstclcsc', fallback: 'clcsc', default_options: ['default_library=static'])
executable('consumer', 'main.c', dependencies: clcsc)

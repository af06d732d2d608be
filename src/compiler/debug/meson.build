compiler_sources += files(
  'barriers.c',
  'lines.c',
  'variables.c',
)

compiler_sources += files(
  'costs.c',
  'target.c',
)

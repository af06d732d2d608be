compiler_sources += files(
  'open_programs.c',
  'orders.c',
  'steps.c',
)

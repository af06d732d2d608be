compiler_sources += files(
  'orders.c',
  'steps.c',
)

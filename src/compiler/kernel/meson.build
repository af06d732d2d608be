compiler_sources += files(
  'bundle.c',
  'group_shapes.c',
  'sum_events.c',
)

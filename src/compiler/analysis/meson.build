compiler_sources += files(
  'access.c',
  'bundle_values.c',
  'cost.c',
  'events.c',
  'flow.c',
  'lane_calls.c',
  'linear.c',
  'normalize_addresses.c',
  'objects.c',
  'shape_rules.c',
  'shapes.c',
  'waiting.c',
)

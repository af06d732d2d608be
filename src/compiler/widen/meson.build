compiler_sources += files(
  'apart.c',
  'atomics.c',
  'calls.c',
  'dense.c',
  'lane_addresses.c',
  'lane_calls.c',
  'memory.c',
  'operations.c',
  'packing.c',
  'values.c',
  'widen.c',
)

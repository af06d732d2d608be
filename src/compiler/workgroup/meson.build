compiler_sources += files(
  'barriers.c',
  'live_values.c',
  'parting.c',
  'private_memory.c',
  'waiters.c',
)

api_sources = files(
  'enqueue.c',
  'info.c',
  'memory_flags.c',
)

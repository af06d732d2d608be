api_sources = files(
  'enqueue.c',
  'image.c',
  'image_commands.c',
  'info.c',
  'memory_flags.c',
  'sampler.c',
)

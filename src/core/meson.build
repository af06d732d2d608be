core_sources = files(
  'commands/kernel_event.c',
  'commands/marker_event.c',
  'commands/task_event.c',
  'context.c',
  'destructors.c',
  'device.c',
  'event.c',
  'kernel.c',
  'memory.c',
  'platform.c',
  'program.c',
  'queue.c',
)

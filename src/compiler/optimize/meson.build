compiler_sources += files(
  'aliasing.c',
  'bound_cost.c',
  'idle_barriers.c',
  'loop_arguments.c',
  'shorten_chains.c',
)

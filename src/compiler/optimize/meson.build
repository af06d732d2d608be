compiler_sources += files(
  'aliasing.c',
  'bound_cost.c',
  'expand_copies.c',
  'idle_barriers.c',
  'join_ids.c',
  'loop_arguments.c',
  'powers_of_two.c',
  'retry_loops.c',
  'shorten_chains.c',
)

compiler_sources += files(
  'alternatives.c',
  'assume.c',
  'group_accesses.c',
  'idle.c',
  'lanes.c',
  'local_planes.c',
  'loops.c',
  'parts.c',
  'regions.c',
  'row_checks.c',
  'sieve.c',
  'small_arrays.c',
)

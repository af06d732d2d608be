compiler_sources += files(
  'accesses.c',
  'bounds.c',
  'components.c',
  'group.c',
  'guards.c',
  'insert.c',
  'intervals.c',
  'places.c',
  'races.c',
  'shorthands.c',
  'table.c',
)

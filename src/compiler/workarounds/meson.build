compiler_sources += files(
  'align_spills.c',
  'widen_subscripted.c',
)

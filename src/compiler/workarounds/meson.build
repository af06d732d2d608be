compiler_sources += files(
  'align_spills.c',
  'fence_masked_stores.c',
  'widen_subscripted.c',
)

compiler_sources += files(
  'arithmetic.c',
  'calls.c',
  'compile.c',
  'composites.c',
  'operations.c',
  'repair.c',
  'rewrite.c',
  'translate.c',
  'validate.c',
)

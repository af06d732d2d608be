compiler_sources += files(
  'annotations.c',
  'arithmetic.c',
  'calls.c',
  'compile.c',
  'composites.c',
  'host_access.c',
  'operations.c',
  'rewrite.c',
  'salvage.c',
  'survey.c',
  'translate.c',
  'validate.c',
)

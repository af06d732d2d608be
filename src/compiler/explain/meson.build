compiler_sources += files(
  'findings.c',
  'heat.c',
  'print.c',
)

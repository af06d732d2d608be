compiler_sources += files(
  'findings.c',
  'print.c',
)

compiler_sources += files(
  'compile.c',
  'link.c',
  'reflect.c',
  'runnable.c',
  'uses.c',
)

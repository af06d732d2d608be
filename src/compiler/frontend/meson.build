compiler_sources += files(
  'compile.c',
  'constructors.c',
  'display_name.c',
  'link.c',
  'reflect.c',
  'runnable.c',
  'set_aside.c',
  'uses.c',
)

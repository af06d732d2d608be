compiler_sources += files(
  'block_kernel.c',
  'blocks.c',
  'compile.c',
  'constructors.c',
  'display_name.c',
  'link.c',
  'reflect.c',
  'runnable.c',
  'set_aside.c',
  'uses.c',
)

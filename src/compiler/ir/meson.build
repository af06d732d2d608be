compiler_sources += files(
  'build.c',
  'inspect.c',
  'ir.c',
  'kept.c',
  'sleef_calls.c',
  'source_lines.c',
)

# The packer of the builtins needs only these.
portable_sources += files('portable.c')

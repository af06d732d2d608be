compiler_sources += files(
  'allocation.cpp',
  'analysis.cpp',
  'clang.cpp',
  'debug_info.cpp',
  'transform.cpp',
  'workarounds.c',
)

portable_sources += files('linking.cpp')

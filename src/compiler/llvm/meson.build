compiler_sources += files(
  'allocation.cpp',
  'analysis.cpp',
  'clang.cpp',
  'clang_files.cpp',
  'debug_info.cpp',
  'transform.cpp',
  'workarounds.c',
)

portable_sources += files('linking.cpp')

support_sources = files(
  'bytes.c',
  'command_names.c',
  'host_cpu.c',
  'library.c',
  'lock.c',
  'old_glibc.c',
  'settings.c',
  'stack.c',
  'storage.c',
  'text.c',
  'thread.c',
)

support = declare_dependency(
  link_with: static_library('support', support_sources, include_directories: src_include, pic: true),
  dependencies: c_library, include_directories: src_include)

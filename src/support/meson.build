support = declare_dependency(
  link_with: static_library('support', 'bytes.c', 'lock.c', 'settings.c', 'storage.c', 'text.c', 'thread.c',
                            include_directories: src_include, pic: true),
  include_directories: src_include)

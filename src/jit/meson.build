client_sources = files(
  'cache.c',
  'client.c',
  'file.c',
  'includes.c',
  'pool.c',
  'process.c',
  'remains.c',
  'translator.c',
)

compiler_client = declare_dependency(
  link_with: [static_library('compiler_client', client_sources, dependencies: [support, threads], pic: true), formats],
  dependencies: [support, threads])

orc = declare_dependency(
  link_with: static_library('orc', 'orc.cpp', 'code_memory.c', dependencies: [support, llvm_headers],
                            cpp_args: bridge_args, pic: true),
  link_args: jitlink_args)

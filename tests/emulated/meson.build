# For scripts/emulate. Compiling takes most of the tests' time, and would take ten times as long if it were emulated.
executable('jetcl-compile-aarch64', 'aarch64_host.c',
  objects: jetcl_compile.extract_objects(compile_sources),
  link_args: ['-Wl,--wrap=LLVMGetDefaultTargetTriple', '-Wl,--wrap=LLVMGetHostCPUName',
              '-Wl,--wrap=LLVMGetHostCPUFeatures'],
  dependencies: compiler, build_by_default: false)

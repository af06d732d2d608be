cpu_sources = files(
  'cpu_device.c',
  'cpu_limits.c',
  'job.c',
  'launch.c',
  'launch_facts.c',
  'loader.c',
  'pool.c',
  'printf.c',
  'tiling.c',
  'variants.c',
  'worker_thread.c',
)

orc = declare_dependency(
  link_with: static_library('orc', '../../compiler/bridge/orc.cpp', dependencies: [support, llvm_headers],
                            cpp_args: bridge_args, pic: true),
  link_args: ['-L' + llvm_library_folder,
              run_command(llvm_config, '--link-static', '--libs', 'jitlink', check: true).stdout().split(),
              '-l:libz.a', '-l:libzstd.a'])

cpu_dependencies = [orc, threads, libm]

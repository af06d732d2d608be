cpu_sources = files(
  'check/accesses.c',
  'check/groups.c',
  'check/mappings.c',
  'check/report.c',
  'check/run.c',
  'check/spans.c',
  'cpu_device.c',
  'cpu_limits.c',
  'debugger.c',
  'imports.c',
  'info.c',
  'job.c',
  'languages.c',
  'launch.c',
  'launch_facts.c',
  'loader.c',
  'partition.c',
  'perf_map.c',
  'pool.c',
  'printf.c',
  'system_files.c',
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

hwloc_headers = dependency('hwloc').partial_dependency(compile_args: true)

cpu_dependencies = [orc, hwloc_headers, threads, libm]

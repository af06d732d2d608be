pool_sources = files(
  'pool/board.c',
  'pool/calls.c',
  'pool/inbox.c',
  'pool/job.c',
  'pool/placement.c',
  'pool/pool.c',
  'pool/relief.c',
  'pool/seat_tree.c',
  'pool/threads.c',
  'pool/work.c',
)

cpu_sources = pool_sources + files(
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
  'languages.c',
  'launch.c',
  'launch_facts.c',
  'loader.c',
  'partition.c',
  'perf_map.c',
  'printf.c',
  'system_files.c',
  'tiling.c',
  'time_limit.c',
  'topology.c',
  'variants.c',
  'worker_thread.c',
)

hwloc_headers = dependency('hwloc').partial_dependency(compile_args: true)

cpu_dependencies = [orc, hwloc_headers, threads, libm]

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
  'assertion.c',
  'check/accesses.c',
  'check/groups.c',
  'check/mappings.c',
  'check/report.c',
  'check/run.c',
  'check/spans.c',
  'code/background.c',
  'code/code.c',
  'code/program.c',
  'code/tiers.c',
  'code/trial.c',
  'code/tuning.c',
  'code/variants.c',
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
  'pose.c',
  'printf.c',
  'slices.c',
  'system_files.c',
  'tiling.c',
  'time_limit.c',
  'topology.c',
  'worker_thread.c',
)

# Only its header, as the library is loaded if it is there. pkg-config would ask for all that it links with.
cc.has_header('hwloc.h', required: true)

cpu_dependencies = [orc, threads, libm]

# Each is workloads/NAME.c with kernels/NAME.cl.
workloads = [
  'bfs',
  'bitonic',
  'black_scholes',
  'colour_convert',
  'convolve5x5',
  'fft',
  'gemv',
  'histogram',
  'kmeans',
  'mandelbrot',
  'monte_carlo',
  'nbody',
  'norm_softmax',
  'raytrace',
  'reduce',
  'resample',
  'saxpy',
  'scan',
  'sgemm_naive',
  'sgemm_tiled',
  'sha256',
  'spmv',
  'stencil3d',
  'transpose',
]

# Each is extra/workloads/NAME.c with extra/kernels/NAME.cl.
extra_workloads = [
  'binary_search',
  'compact',
  'conv_layer',
  'crc32',
  'dct8x8',
  'dot_product',
  'floyd_warshall',
  'gemv_transposed',
  'lattice_boltzmann',
  'lennard_jones',
  'median3x3',
  'path_cost',
  'sgemm_blocked',
  'sobel',
  'spmv_group',
  'thermal',
]

# Each is cliffs/workloads/NAME.c with cliffs/kernels/NAME.cl.
cliff_workloads = [
  'array_pattern',
  'gap_classes',
  'gauss_shift',
  'lamp_map',
  'many_columns',
  'nonce_search',
  'record_rounds',
  'rover_walk',
  'stack_search',
  'track_contrast',
]

# Each is features/workloads/NAME.c with features/kernels/NAME.cl.
feature_workloads = [
  'curve_points',
  'half_gate',
  'half_gemm',
  'pipe_filter',
  'sub_group_reduce',
  'sub_group_softmax',
]

bench_needs = [opencl_loader, libm]
bench_harness = static_library('bench-harness',
  'src/check.c',
  'src/device.c',
  'src/dispatch.c',
  'src/first_result.c',
  'src/footprint.c',
  'src/job.c',
  'src/launch.c',
  'src/main.c',
  'src/plans.c',
  'src/report.c',
  'src/rng.c',
  'src/startup.c',
  'src/storage.c',
  'src/throughput.c',
  'src/timing.c',
  c_args: '-ffp-contract=off',
  dependencies: bench_needs)

yardsticks = []
foreach program, set : {
  'yardstick': {'folder': '.', 'names': workloads},
  'yardstick-extra': {'folder': 'extra', 'names': extra_workloads},
  'yardstick-cliffs': {'folder': 'cliffs', 'names': cliff_workloads},
  'yardstick-features': {'folder': 'features', 'names': feature_workloads},
}
  set_sources = files('src/registry.c', 'src/source.c')
  workload_list = ''
  foreach name : set['names']
    set_sources += files(set['folder'] / 'workloads' / name + '.c')
    workload_list += 'X(@0@) '.format(name)
  endforeach

  # Contraction is off so that the host references do not depend on the host compiler.
  yardsticks += executable(program, set_sources,
    c_args: [
      '-ffp-contract=off',
      '-DKERNEL_DIR="@0@"'.format(meson.current_source_dir() / set['folder'] / 'kernels'),
      '-DFOR_EACH_WORKLOAD(X)=' + workload_list,
    ],
    include_directories: 'src',
    link_whole: bench_harness,
    dependencies: bench_needs)
endforeach

replay_benchmark = executable('replay', 'src/replay.c', link_with: bench_harness, dependencies: bench_needs)

kernel_times = shared_library('kernel-times', 'kernel_times/preload.c', dependencies: [opencl_loader, threads])
kernel_times_subject = executable('gpu_program', 'kernel_times/gpu_program.c', dependencies: opencl_loader)

# simulate.py builds this itself, with the pool of any revision. This target is for the linter.
static_library('simulation',
  'simulation/accesses.c', 'simulation/launches.c', 'simulation/machine.c', 'simulation/system.c',
  dependencies: [support], build_by_default: false)

executable('mistakes', 'src/mistakes.c', dependencies: opencl_loader)

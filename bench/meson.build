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

yardstick_sources = files(
  'src/check.c',
  'src/device.c',
  'src/dispatch.c',
  'src/first_result.c',
  'src/footprint.c',
  'src/job.c',
  'src/launch.c',
  'src/main.c',
  'src/registry.c',
  'src/report.c',
  'src/rng.c',
  'src/source.c',
  'src/startup.c',
  'src/storage.c',
  'src/throughput.c',
  'src/timing.c',
)
workload_list = ''
foreach name : workloads
  yardstick_sources += files('workloads' / name + '.c')
  workload_list += 'X(@0@) '.format(name)
endforeach

configure_file(output: 'config.h', configuration: {
  'KERNEL_DIR': '"@0@"'.format(meson.current_source_dir() / 'kernels'),
  'FOR_EACH_WORKLOAD(X)': workload_list,
})

# Contraction is off so that the host references do not depend on the host compiler.
yardstick = executable('yardstick', yardstick_sources,
  c_args: '-ffp-contract=off',
  include_directories: 'src',
  dependencies: [opencl_loader, libm])

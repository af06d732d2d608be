vendors_folder = meson.project_build_root() / 'vendors'
# What every test that goes through the ICD loader passes to test().
through_loader = {
  'depends': platform_targets,
  'env': {'OCL_ICD_VENDORS': vendors_folder, 'XDG_CACHE_HOME': meson.current_build_dir() / 'cache'},
  'timeout': 900,
}

# The harness otherwise has launches wait for optimised code.
with_tiers = through_loader + {'env': through_loader['env'] + {'JETCL_TIERS': '1'}}

harness_needs = [dependency('check'), opencl_loader, support, threads, libm]
harness = declare_dependency(
  link_with: static_library('harness', 'harness/harness.c', 'harness/leaks.c', 'harness/main.c',
    c_args: '-DVENDORS_FOLDER="@0@"'.format(vendors_folder),
    dependencies: harness_needs),
  include_directories: 'harness',
  dependencies: harness_needs)

subdir('api')
subdir('generated')
subdir('cases')
subdir('tools')
subdir('check')
subdir('emulated')

foreach yardstick : yardsticks
  foreach name, width : {'tiers': {}, 'mixed': {'JETCL_TIERS': 'mixed'}, 'width_1': {'JETCL_WIDTH': '1'}}
    test(yardstick.name() + '_' + name, find_program('harness/workloads.sh'),
      args: yardstick,
      suite: 'workloads',
      kwargs: through_loader + {'env': through_loader['env'] + width})
  endforeach
endforeach

test('replay', replay_benchmark, suite: 'workloads', kwargs: through_loader)
test('kernel_times', find_program('../bench/kernel_times/test.sh'),
  args: [kernel_times, kernel_times_subject],
  suite: 'workloads',
  kwargs: through_loader)

foreach name, program : examples
  test('example_' + name, program, suite: 'examples', kwargs: through_loader)
endforeach

test('public_headers', find_program('harness/headers.sh'),
  args: [meson.project_source_root() / 'include', cc.cmd_array()],
  suite: 'examples')

test('builtin_completeness', find_program('builtins/completeness.py'),
  args: [','.join(language_features), files('../src/builtins/extensions.h'), builtin_units],
  suite: 'builtins',
  timeout: 900)

test('passes', find_program('harness/filecheck.sh'),
  args: meson.current_source_dir() / 'passes',
  env: environment({'PATH': [import('fs').parent(jetcl_opt.full_path()), llvm_folders['bin']]}, method: 'prepend'),
  depends: jetcl_opt,
  suite: 'passes',
  timeout: 900)

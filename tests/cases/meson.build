# Each is NAME.c.
cases = [
  'alloc_limit',
  'arg_layout',
  'bad_arguments',
  'barrier_flow',
  'big_private',
  'cache_damaged',
  'callback_locks',
  'cpu_manners',
  'deep_chain',
  'event_callbacks',
  'exit_while_busy',
  'footprint',
  'fork_child',
  'fp_mode',
  'generated_code',
  'host_threads',
  'huge_range',
  'include_files',
  'interrupted_calls',
  'kernel_names',
  'long_life',
  'lost_commands',
  'many_builds',
  'many_cores',
  'masked_lanes',
  'million_events',
  'no_home',
  'no_threads',
  'printf_locale',
  'second_llvm',
  'shortages',
  'signals',
  'strict_hosts',
]

case_helpers = static_library('case', 'case.c', dependencies: harness)
foreach name : cases
  program = executable(name, name + '.c', name == 'shortages' ? 'refusing.c' : [], c_args: '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root()),
    link_with: [case_helpers, compiler_test_common], dependencies: harness)
  # The api suite also runs under the sanitizers, which should see a pool with many seats.
  test(name, program, suite: name == 'many_cores' ? ['cases', 'api'] : 'cases', kwargs: with_tiers)
endforeach

# It stands in for functions of the C library, so the platform has to see its symbols.
test('machine_files', executable('machine_files', 'machine_files.c', dependencies: harness, export_dynamic: true),
  suite: 'cases', kwargs: through_loader)

compiler_test_common = static_library('common', 'common.c', dependencies: harness)

foreach name : ['binaries', 'cache', 'cxx', 'language', 'launchable', 'limits', 'linking', 'names', 'options',
                'printf', 'process']
  program = executable(name, name + '.c',
    c_args: name == 'binaries' ? '-DSTORED_BINARIES="@0@"'.format(meson.current_source_dir()) : [],
    link_with: compiler_test_common, dependencies: harness)
  test('compiler_' + name, program, suite: 'api', kwargs: through_loader)
endforeach

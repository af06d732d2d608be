spirv_test_common = static_library('spirv_common', 'common.c', dependencies: harness)

# Each runs with the newest translator, and most with Debian's too.
foreach name : ['builtins', 'operations', 'programs', 'translator']
  program = executable(name, name + '.c', link_with: spirv_test_common, dependencies: harness)
  # These check generated code.
  suite = name in ['builtins', 'operations'] ? ['api', 'kernels'] : 'api'
  test('spirv_' + name, program, suite: suite, kwargs: through_loader)
  if name != 'translator'
    test('spirv_' + name + '_15', program, suite: ['api', 'kernels'],
      kwargs: through_loader + {'env': through_loader['env'] + {'JETCL_LLVM_SPIRV': '/usr/bin/llvm-spirv-15'}})
  endif
endforeach

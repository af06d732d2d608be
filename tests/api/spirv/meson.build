spirv_test_common = static_library('spirv_common', 'common.c', dependencies: harness)

translator_15 = find_program('llvm-spirv-15', required: false)
translator_15_path = translator_15.found() ? translator_15.full_path() : '/usr/bin/llvm-spirv-15'

# Each runs with the newest translator, and most with Debian's too.
foreach name : ['builtins', 'groups', 'operations', 'producers', 'programs', 'recent', 'translator', 'variables']
  program = executable(name, name + '.c', link_with: spirv_test_common, dependencies: harness,
    c_args: name == 'translator' ? '-DTRANSLATOR_15="@0@"'.format(translator_15_path) : [])
  # These check generated code.
  suite = name in ['builtins', 'groups', 'operations'] ? ['api', 'kernels'] : 'api'
  test('spirv_' + name, program, suite: suite, kwargs: through_loader)
  if name not in ['recent', 'translator']
    test('spirv_' + name + '_15', program, suite: ['api', 'kernels'],
      kwargs: through_loader + {'env': through_loader['env'] + {'JETCL_LLVM_SPIRV': translator_15_path}})
  endif
endforeach

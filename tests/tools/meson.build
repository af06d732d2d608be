tools_workload = executable('workload', 'workload.c', dependencies: opencl_loader)
named_node = executable('named_node', 'named_node.c', link_with: tool_files, dependencies: support)
debuggee = executable('debuggee', 'debuggee.c', dependencies: opencl_loader)
debuggee_with_jit = executable('debuggee_with_jit', 'debuggee.c', c_args: '-DWITH_OWN_JIT', export_dynamic: true,
  dependencies: opencl_loader)

scripts = ['command', 'debugger', 'doctor', 'explain', 'manual', 'reports', 'settings', 'simulation', 'test_script', 'timeline']
if mpi.found()
  scripts += 'mpi'
else
  test('mpi', find_program('sh'), args: ['-c', 'echo "Open MPI was not found"; exit 77'], suite: 'tools')
endif

foreach name : scripts
  test(name, find_program(name + '.py'),
    suite: 'tools',
    kwargs: through_loader + {
      'depends': platform_targets + [jetcl_command, named_node, tools_workload, tool_example] + mpi_examples +
                 [debuggee, debuggee_with_jit],
      'env': through_loader['env'] + {
        'COMMAND_PATH': jetcl_command.full_path(),
        'DEBUGGEE_PATH': debuggee.full_path(),
        'EXAMPLE_PATH': tool_example.full_path(),
        'INSTALLED_COMMAND_PATH': get_option('bindir') / 'jetcl',
        'INSTALLED_LIBRARY_PATH': get_option('libdir') / 'libjetcl.so',
        'JETCL_TIERS': '0',
        'JETCL_TUNE': '0',
        'MAN_PAGE_PATH': meson.project_build_root() / 'src/cli/jetcl.1',
        'MPI_EXAMPLE_PATH': meson.project_build_root() / 'examples/mpi_stencil',
        'NAMED_NODE_PATH': named_node.full_path(),
        'PLATFORM_PATH': jetcl.full_path(),
        'PYTHONDONTWRITEBYTECODE': '1',
        'WORKLOAD_PATH': tools_workload.full_path(),
      },
    })
endforeach

# The header needs nothing but Khronos's, in old C and old C++.
foreach language, standard : {'c': 'c99', 'c++': 'c++11'}
  test('tools_header_' + standard, clang,
    args: ['-x', language, '-std=' + standard, '-fsyntax-only', '-Wall', '-Wextra', '-Wpedantic', '-Werror',
           '-DCL_TARGET_OPENCL_VERSION=120', files('../../include/jetcl/tools.h')],
    suite: 'tools')
endforeach

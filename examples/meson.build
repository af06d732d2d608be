julia = executable('julia', 'julia.c',
  c_args: '-DKERNEL_PATH="@0@"'.format(meson.current_source_dir() / 'julia.cl'),
  dependencies: [opencl_loader, dependency('libpng')])
tool_example = executable('tool', 'tool.c', dependencies: opencl_loader)
faulty_example = executable('faulty', 'faulty.c', dependencies: opencl_loader)

mpi = dependency('ompi-c', include_type: 'system', required: false)
mpi_examples = mpi.found() ? [executable('mpi_stencil', 'mpi_stencil.c', dependencies: [opencl_loader, mpi])] : []

# Each is NAME.c, takes no arguments, and is run by the tests.
examples = {}
foreach name : ['graph', 'particles', 'timer']
  examples += {name: executable(name, name + '.c', dependencies: opencl_loader,
                                c_args: '-DSOURCE_FOLDER="@0@"'.format(meson.current_source_dir()))}
endforeach

# With all that the README runs after scripts/demo.
alias_target('demo', julia, examples['particles'], jetcl_command, platform_targets)

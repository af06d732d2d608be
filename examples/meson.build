julia = executable('julia', 'julia.c',
  c_args: '-DKERNEL_PATH="@0@"'.format(meson.current_source_dir() / 'julia.cl'),
  dependencies: [opencl_loader, dependency('libpng')])

alias_target('demo', julia, platform_targets)

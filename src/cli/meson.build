cli_sources = files(
  'cache.c',
  'check.c',
  'doctor.c',
  'explain.c',
  'graph.c',
  'library.c',
  'main.c',
  'profile.c',
  'program.c',
  'run.c',
  'sarif.c',
  'stacks.c',
  'trace.c',
)

# The way from the installed command to the installed library.
library_folder = get_option('prefix') / get_option('libdir')
if not import('fs').is_absolute(get_option('bindir'))
  library_folder = get_option('libdir')
  foreach part : get_option('bindir').split('/')
    library_folder = part in ['', '.'] ? library_folder : '..' / library_folder
  endforeach
endif

jetcl_command = executable('jetcl', cli_sources,
  link_with: tool_files,
  c_args: '-DJET_LIBRARY_FOLDER="@0@"'.format(library_folder),
  dependencies: [compiler_client, libm],
  install: true)

man_page = configure_file(input: 'jetcl.1.in', output: 'jetcl.1',
  configuration: {'VERSION': meson.project_version()})
install_man(man_page)

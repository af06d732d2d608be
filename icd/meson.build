exports = files('exports.map')

jetcl = shared_library('jetcl', 'icd.c', api_sources, core_sources, cpu_sources, tools_sources,
  link_with: tool_files,
  dependencies: [support, compiler_client, cpu_dependencies, threads],
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    # Workers run the library's code until the process ends, so it must outlast a dlclose.
    '-Wl,-z,nodelete',
    '-Wl,-z,defs', '-Wl,--gc-sections', '-Wl,--exclude-libs,ALL'],
  link_depends: exports,
  install: true)

configure_file(input: 'jetcl.icd.in', output: 'jetcl.icd',
  configuration: {'LIBRARY': get_option('prefix') / get_option('libdir') / 'libjetcl.so'},
  install_dir: get_option('sysconfdir') / 'OpenCL/vendors')

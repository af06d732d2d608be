compiler_sources = []
portable_sources = []

# From the bottom up: a folder includes only those before it, which scripts/layers.py checks.
subdir('llvm')
subdir('target')
subdir('ir')
subdir('workarounds')
subdir('library')
subdir('analysis')
subdir('kernel')
subdir('frontend')
subdir('spirv')
subdir('prepare')
subdir('optimize')
subdir('workgroup')
subdir('explain')
subdir('widen')
subdir('vectorize')
subdir('debug')
subdir('check')
subdir('lower')
subdir('driver')
subdir('programs')

portable_ir = static_library('portable_ir', portable_sources, dependencies: [support, llvm_headers],
                             cpp_args: bridge_args, implicit_include_directories: false)

packer = executable('jetcl-pack', packer_sources,
  link_with: portable_ir, dependencies: [support, llvm], implicit_include_directories: false)
builtin_pack = custom_target(input: builtin_units, output: 'builtins.pack',
                             command: [packer, '@OUTPUT@', '@INPUT@'])

clang_resources = run_command(clang, '-print-resource-dir', check: true).stdout().strip()
embedded = []
foreach symbol, file : {'jet_builtin_pack': builtin_pack,
                        'jet_extensions_header': files('../builtins/extensions.h')[0],
                        'jet_opencl_c_base': clang_resources / 'include/opencl-c-base.h'}
  embedded += custom_target(input: [embed_source, file], output: symbol + '.o',
    command: [clang, '-c', '@INPUT0@', '-DSYMBOL=' + symbol, '-DPATH="@INPUT1@"', '-o', '@OUTPUT@'])
endforeach

compiler = declare_dependency(
  sources: embedded,
  link_with: [static_library('compiler', compiler_sources, dependencies: [support, llvm_headers],
                             cpp_args: bridge_args, implicit_include_directories: false),
              portable_ir, formats],
  link_args: clang_libraries,
  dependencies: [support, llvm, libm, spirv_tools])

# The library looks for this program in jetcl/ beside itself, and in this folder of the build tree.
jetcl_compile = executable('jetcl-compile', compile_sources,
  dependencies: compiler, implicit_include_directories: false, install: true, install_dir: get_option('libdir') / 'jetcl')

# It looks for a SPIR-V translator beside that program: the one that scripts/setup.sh may have fetched in fetched/bin,
# and once installed in llvm-spirv/bin.
own_translator = meson.project_source_root() / '.cache/llvm-spirv'
run_command('ln', '-sfn', own_translator, meson.current_build_dir() / 'fetched', check: true)
run_command('rm', '-f', meson.current_build_dir() / 'llvm-spirv', check: true)
meson.add_install_script('../../scripts/install-translator', own_translator,
                         get_option('prefix') / get_option('libdir') / 'jetcl/llvm-spirv')

jetcl_opt = executable('jetcl-opt', opt_sources, dependencies: compiler, implicit_include_directories: false)

# Every target here turns off implicit include folders: features.h would hide the C library's.

llvm_config = find_program('llvm-config-22')
llvm_headers = declare_dependency(
  compile_args: ['-isystem', run_command(llvm_config, '--includedir', check: true).stdout().strip()])
llvm_library_folder = run_command(llvm_config, '--libdir', check: true).stdout().strip()

# Static and not position-independent, because such a program starts several times sooner.
llvm = declare_dependency(
  dependencies: [llvm_headers, threads],
  link_args: [
    '-B' + run_command(llvm_config, '--bindir', check: true).stdout().strip(), '-fuse-ld=lld', '-no-pie',
    '-Wl,--gc-sections', '-static-libstdc++', '-static-libgcc', '-L' + llvm_library_folder,
    run_command(llvm_config, '--link-static', '--libs', 'x86codegen', 'aarch64codegen', 'passes', 'linker',
                'irreader', 'bitwriter', 'coverage', 'option', 'frontenddriver', 'frontendhlsl',
                'frontendopenmp', 'plugins', check: true).stdout().split(),
    '-lz', '-lzstd'])

clang_libraries = []
foreach name : ['CodeGen', 'Frontend', 'Options', 'Parse', 'Serialization', 'Sema', 'APINotes', 'Analysis',
                'AnalysisLifetimeSafety', 'ASTMatchers', 'Edit', 'AST', 'Lex', 'Basic', 'Support']
  clang_libraries += '-lclang' + name
endforeach

# Bridges spend their time in LLVM, and their debug information would be most of the build's.
bridge_args = ['-O1', '-g0', '-fno-exceptions']

compiler_formats = static_library('compiler_formats', 'digest.c', 'module.c', 'options.c', 'protocol.c',
  'spirv/words.c', 'wire.c',
  dependencies: [support, dependency('libxxhash').partial_dependency(compile_args: true)],
  implicit_include_directories: false, pic: true)

compiler_client = declare_dependency(
  link_with: [
    static_library('compiler_client', 'client/cache.c', 'client/client.c', 'client/file.c', 'client/includes.c',
                   'client/pool.c', 'client/process.c', 'client/translator.c',
                   dependencies: [support, threads], implicit_include_directories: false, pic: true),
    compiler_formats],
  dependencies: [support, threads])

portable_ir = static_library('portable_ir', 'portable.c', 'bridge/linking.cpp',
  dependencies: [support, llvm_headers], cpp_args: bridge_args, implicit_include_directories: false)

packer = executable('jetcl-pack', 'packer/main.c',
  link_with: portable_ir, dependencies: [support, llvm], implicit_include_directories: false)
builtin_pack = custom_target(input: builtin_units, output: 'builtins.pack',
                             command: [packer, '@OUTPUT@', '@INPUT@'])

clang_resources = run_command(clang, '-print-resource-dir', check: true).stdout().strip()
embedded = {}
foreach symbol, file : {'jet_builtin_pack': builtin_pack,
                        'jet_extensions_header': files('../builtins/extensions.h')[0],
                        'jet_opencl_c_base': clang_resources / 'include/opencl-c-base.h'}
  embedded += {symbol: custom_target(input: ['embed.S', file], output: symbol + '.o',
    command: [clang, '-c', '@INPUT0@', '-DSYMBOL=' + symbol, '-DPATH="@INPUT1@"', '-o', '@OUTPUT@'])}
endforeach

subdir('backend')

# All of the compiler but Clang and main().
compiler_core = declare_dependency(
  sources: embedded['jet_builtin_pack'],
  link_with: [
    static_library('compiler_core', 'builtins.c', 'passes/lower_printf.c', backend_sources,
                   dependencies: [support, llvm_headers], cpp_args: bridge_args,
                   implicit_include_directories: false),
    portable_ir, compiler_formats],
  dependencies: [support, llvm, libm])

spirv_tools = cc.find_library('SPIRV-Tools', static: true)
frontend = static_library('frontend', 'frontend/compile.c', 'frontend/link.c', 'frontend/reflect.c',
  'frontend/runnable.c', 'frontend/uses.c', 'spirv/arithmetic.c', 'spirv/calls.c', 'spirv/compile.c', 'spirv/composites.c',
  'spirv/operations.c', 'spirv/repair.c', 'spirv/rewrite.c', 'spirv/translate.c', 'spirv/validate.c', 'bridge/allocation.cpp', 'bridge/clang.cpp',
  dependencies: [support, llvm_headers], cpp_args: bridge_args, implicit_include_directories: false)
compiler = declare_dependency(sources: [embedded['jet_opencl_c_base'], embedded['jet_extensions_header']],
                              link_with: frontend, link_args: clang_libraries, dependencies: [compiler_core, spirv_tools])

# The library looks for this program in jetcl/ beside itself, and in this folder of the build tree.
jetcl_compile = executable('jetcl-compile', 'server/guard.c', 'server/main.c', 'server/requests.c',
  dependencies: compiler, implicit_include_directories: false, install: true, install_dir: get_option('libdir') / 'jetcl')

# It looks for a SPIR-V translator in llvm-spirv/bin beside that program. scripts/setup.sh may have made one.
own_translator = meson.project_source_root() / '.cache/llvm-spirv'
run_command('ln', '-sfn', own_translator, meson.current_build_dir() / 'llvm-spirv', check: true)
meson.add_install_script('../../scripts/install-translator', own_translator,
                         get_option('prefix') / get_option('libdir') / 'jetcl/llvm-spirv')

jetcl_opt = executable('jetcl-opt', 'opt/main.c', dependencies: compiler, implicit_include_directories: false)

# Finds LLVM, Clang and SPIRV-Tools, under any system's names, and decides how to link with them.

usual_names = ['llvm-config-22', 'llvm-config22', 'llvm-config-22-64', 'llvm-config']
llvm_config = find_program(get_option('llvm_config') == '' ? usual_names : get_option('llvm_config'),
                           version: ['>= 22', '< 23'])
llvm_folders = {}
foreach name : ['bin', 'include', 'lib', 'prefix']
  flag = name == 'prefix' ? '--prefix' : '--@0@dir'.format(name)
  llvm_folders += {name: run_command(llvm_config, flag, check: true).stdout().strip()}
endforeach

clang = find_program(llvm_folders['bin'] / 'clang-22', llvm_folders['bin'] / 'clang', 'clang-22')
# Naming /usr/include would put it before the C++ library's headers.
llvm_headers = declare_dependency(
  compile_args: llvm_folders['include'] == '/usr/include' ? [] : ['-isystem', llvm_folders['include']])

cpp = meson.get_compiler('cpp')

# Static libraries are taken where they exist: the compiler then starts several times sooner, and hosts load no LLVM.
static_libraries = get_option('static_libraries')
static_llvm = run_command(llvm_config, '--link-static', '--libs', 'x86codegen', 'aarch64codegen', 'passes', 'linker',
                          'irreader', 'bitwriter', 'coverage', 'option', 'frontenddriver', 'frontendhlsl',
                          'frontendopenmp', 'plugins', check: false)
links_llvm_statically = static_libraries.require(static_llvm.returncode() == 0,
                                                 error_message: 'LLVM has none').allowed()
# Clang's static libraries and its shared one each go with LLVM's of the same kind.
links_clang_statically = links_llvm_statically and static_libraries.require(
  import('fs').exists(llvm_folders['lib'] / 'libclangCodeGen.a'), error_message: 'Clang has none').allowed()

static_runtime = ['-static-libstdc++', '-static-libgcc']
if not cpp.has_multi_link_arguments(static_runtime)
  static_runtime = []
endif

shared_llvm = []
if not links_clang_statically
  shared_llvm = ['-Wl,-rpath,' + llvm_folders['lib'],
                 run_command(llvm_config, '--link-shared', '--libs', check: true).stdout().split()]
endif

# What static LLVM needs, as far as it was built with them.
shared_compression = []
static_compression = []
foreach name : ['z', 'zstd']
  if cpp.has_link_argument('-l' + name)
    archive = '-l:lib@0@.a'.format(name)
    shared_compression += '-l' + name
    static_compression += cpp.has_link_argument(archive) ? archive : '-l' + name
  endif
endforeach

# For the library.
jitlink_args = ['-L' + llvm_folders['lib']]
if links_llvm_statically
  jitlink_args += [run_command(llvm_config, '--link-static', '--libs', 'jitlink', check: true).stdout().split(),
                   static_compression, static_runtime]
else
  jitlink_args += shared_llvm
endif

# For the compiler.
llvm_args = ['-no-pie', '-Wl,--gc-sections', '-L' + llvm_folders['lib']]
lld_args = ['-B' + llvm_folders['bin'], '-fuse-ld=lld']
if cpp.has_multi_link_arguments(lld_args)
  llvm_args += lld_args
endif
clang_libraries = []
if links_clang_statically
  llvm_args += [static_llvm.stdout().split(), static_libraries.enabled() ? static_compression : shared_compression,
                static_runtime]
  foreach name : ['CodeGen', 'Frontend', 'Options', 'Parse', 'Serialization', 'Sema', 'APINotes', 'Analysis',
                  'AnalysisLifetimeSafety', 'ASTMatchers', 'Edit', 'AST', 'Lex', 'Basic', 'Support']
    clang_libraries += '-lclang' + name
  endforeach
else
  llvm_args += shared_llvm
  clang_libraries += '-lclang-cpp'
endif
llvm = declare_dependency(dependencies: [llvm_headers, threads], link_args: llvm_args)

spirv_tools = cc.find_library('SPIRV-Tools', static: true, required: false)
if not spirv_tools.found()
  spirv_tools = cc.find_library('SPIRV-Tools')
endif

summary({'LLVM': llvm_folders['prefix'], 'static in the library': links_llvm_statically,
         'static in the compiler': links_clang_statically}, bool_yn: true)

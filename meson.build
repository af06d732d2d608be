project('jetcl', 'c', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DCL_TARGET_OPENCL_VERSION=300',
  '-DCL_USE_DEPRECATED_OPENCL_1_0_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_1_1_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_2_0_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_2_1_APIS',
  '-DCL_USE_DEPRECATED_OPENCL_2_2_APIS',
  '-DJET_VERSION="@0@"'.format(meson.project_version()),
  '-fvisibility=hidden', '-ffunction-sections', '-fdata-sections',
  language: ['c', 'cpp'])

public_include = include_directories('include')
src_include = include_directories('src', 'include')
threads = dependency('threads')
libm = cc.find_library('m')

# glibc 2.34 took in libdl, libpthread and librt.
c_library = []
if cc.get_define('__GLIBC_MINOR__', prefix: '#include <features.h>').to_int() < 34
  add_project_arguments('-include', meson.current_source_dir() / 'src/support/old_glibc.h', language: 'c')
  c_library = [threads, cc.find_library('dl'), cc.find_library('rt')]
endif

subdir('toolchain')

# Bridges spend their time in LLVM, and their debug information would be most of the build's.
bridge_args = ['-O1', '-g0', '-fno-exceptions']

subdir('src/support')
subdir('src/formats')
subdir('src/jit')
subdir('src/builtins')
subdir('src/compiler')
subdir('src/core')
subdir('src/devices/cpu')
subdir('src/tools')
subdir('src/api')
subdir('icd')
subdir('vendors')
install_subdir('include/jetcl', install_dir: get_option('includedir'))
subdir('src/cli')

# For the headers of JetCL's extensions. Programs link with the ICD loader, never with JetCL itself.
import('pkgconfig').generate(name: 'JetCL', filebase: 'jetcl', description: 'The OpenCL extensions of JetCL',
  requires: 'OpenCL', install_dir: get_option('datadir') / 'pkgconfig')

# Programs that reach the platform as any application does. These come last.
if get_option('tests')
  opencl_loader = declare_dependency(dependencies: dependency('OpenCL'), include_directories: public_include)
  platform_targets = [jetcl, jetcl_compile]
  subdir('bench')
  subdir('examples')
  subdir('tests')
endif

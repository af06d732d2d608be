subdir('math')
subdir('families')
subdir('images')
subdir('sub_groups')
builtin_sources = {'': files('work_item.cl'), 'math_': math_builtins, 'family_': family_builtins,
                   'image_': image_builtins, 'sub_group_': sub_group_builtins}

language_features = ['-all']
foreach line : import('fs').read('../abi/extensions.h').split('\n')
  if line.strip().split('(')[0] in ['LANGUAGE', 'FEATURE']
    language_features += '+' + line.split('(')[1].split(',')[0]
  endif
endforeach

ccache = find_program('ccache', required: false)

# ccache does not know `-x cl`; -cl-std alone selects the language. All paths are relative, so that
# checkouts share the cache.
compile_opencl = (ccache.found() ? [ccache] : []) + [
  clang, '--target=spir64', '-x', 'c', '-cl-std=CL3.0', '-Xclang', '-cl-ext=' + ','.join(language_features),
  '-O2', '-fno-vectorize', '-fno-slp-vectorize', '-mllvm', '-disable-vector-combine',
  '-ffp-contract=off', '-fno-strict-aliasing',
  '-cl-fp32-correctly-rounded-divide-sqrt', '-Wall', '-Wextra', get_option('werror') ? '-Werror' : [],
  '-I@SOURCE_ROOT@/src',
  '-MD', '-MF', '@DEPFILE@', '-emit-llvm', '-c', '@INPUT@', '-o', '@OUTPUT@']

builtin_units = []
foreach prefix, sources : builtin_sources
  foreach source : sources
    builtin_units += custom_target(input: source, output: prefix + '@BASENAME@.bc',
                                   depfile: prefix + '@BASENAME@.d', command: compile_opencl)
  endforeach
endforeach

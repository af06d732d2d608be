# The builtins of src/builtins/families. References are computed under a changed rounding mode.
# half.c changes none, and GCC for AArch64 cannot round its constants with that flag.
elementwise = static_library('elementwise', 'elementwise.c', c_args: '-frounding-math', dependencies: harness)

foreach name : ['atomic', 'clock', 'collective', 'conversion', 'half', 'integer', 'memory', 'relational']
  test('builtin_' + name,
    executable('builtin_' + name, name + '.c', link_with: elementwise,
      c_args: name == 'half' ? [] : '-frounding-math', dependencies: harness),
    suite: ['api', 'kernels'],
    kwargs: through_loader)
endforeach

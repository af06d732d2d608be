# The builtins of src/builtins/families. References are computed under a changed rounding mode.
elementwise = static_library('elementwise', 'elementwise.c', c_args: '-frounding-math', dependencies: harness)

foreach name : ['atomic', 'clock', 'collective', 'conversion', 'half', 'integer', 'memory', 'relational']
  test('builtin_' + name,
    executable('builtin_' + name, name + '.c', c_args: '-frounding-math', link_with: elementwise,
      dependencies: harness),
    suite: ['api', 'kernels'],
    kwargs: through_loader)
endforeach

foreach name : ['arithmetic', 'locks', 'memory', 'parting']
  test('guarantees_' + name,
    executable('guarantees_' + name, name + '.c', link_with: twin, dependencies: harness,
      include_directories: '../vectorizer', c_args: ['-fwrapv', '-fno-strict-aliasing'],
      # No flag makes an index from one array into another defined for the twins.
      override_options: name == 'memory' ? ['optimization=0'] : []),
    suite: ['api', 'kernels'], kwargs: through_loader)
endforeach

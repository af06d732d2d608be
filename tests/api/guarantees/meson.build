foreach name : ['arithmetic', 'locks', 'memory', 'parting']
  test('guarantees_' + name,
    executable('guarantees_' + name, name + '.c', link_with: twin, dependencies: harness,
      include_directories: '../vectorizer', c_args: ['-fwrapv', '-fno-strict-aliasing']),
    suite: ['api', 'kernels'], kwargs: through_loader)
endforeach

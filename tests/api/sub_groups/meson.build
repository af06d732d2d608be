foreach name, suites : {
  'blocks': ['api', 'kernels'],
  'flow': ['api', 'kernels'],
  'functions': ['api', 'kernels'],
  'queries': ['api'],
}
  test('sub_group_' + name, executable('sub_group_' + name, name + '.c', dependencies: harness),
    suite: suites, kwargs: through_loader)
endforeach

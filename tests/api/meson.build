# Each is NAME.c.
api_suites = [
  'first_kernel',
]

foreach name : api_suites
  test(name, executable(name, name + '.c', dependencies: harness), suite: 'api', kwargs: through_loader)
endforeach

subdir('families')

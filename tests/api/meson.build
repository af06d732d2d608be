# Each is NAME.c.
api_suites = [
  'buffers',
  'device_addresses',
  'events',
  'first_kernel',
  'hardware_events',
  'image_builtins',
  'images',
  'images_of_buffers',
  'kernels',
  'largest',
  'math_values',
  'perf_map',
  'platform',
  'scheduler',
  'sub_devices',
  'svm',
  'tiers',
  'timer_events',
  'timer_processes',
  'tools',
  'usm',
  'versions',
]

foreach name : api_suites
  test(name, executable(name, name + '.c', dependencies: harness), suite: 'api', kwargs: through_loader)
endforeach

# These record graphs too.
foreach name : ['immutable', 'lifetimes', 'semaphores', 'time_limit']
  test(name, executable(name, name + '.c', 'graphs/common.c', dependencies: harness),
    suite: 'api', kwargs: through_loader)
endforeach

test('trial', executable('trial', 'trial.c', '../../src/devices/cpu/code/trial.c', dependencies: harness), suite: 'api')

subdir('families')
subdir('graphs')

test('math_accuracy', executable('math_accuracy', 'math_accuracy.c', 'math_reference.c', dependencies: harness),
  suite: ['api', 'kernels'], kwargs: through_loader)
subdir('compiler')
foreach name : ['controls', 'small_print']
  test(name, executable(name, name + '.c', link_with: compiler_test_common, dependencies: harness),
    suite: 'api', kwargs: through_loader)
endforeach
subdir('sub_groups')
subdir('spirv')
foreach name : ['device_enqueue', 'pipes']
  test(name, executable(name, name + '.c', 'graphs/common.c', link_with: spirv_test_common, dependencies: harness),
    suite: 'api', kwargs: through_loader)
endforeach
subdir('vectorizer')
subdir('guarantees')

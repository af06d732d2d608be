generated = executable('generated',
  'buffers.c', 'case.c', 'choices.c', 'compare.c', 'control.c', 'expressions.c', 'functions.c', 'indices.c',
  'launches.c', 'main.c', 'places.c', 'sharing.c', 'shrink.c', 'statements.c', 'text.c', 'types.c', 'worker.c',
  dependencies: [opencl_loader, support])

test('generated', generated, args: ['--shrink=20', '1', '300'], suite: 'generated', kwargs: through_loader)

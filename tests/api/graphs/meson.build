foreach name : ['commands', 'order', 'refusals', 'updates']
  test('graph_' + name, executable('graph_' + name, name + '.c', 'common.c', dependencies: harness),
    suite: 'api', kwargs: through_loader)
endforeach

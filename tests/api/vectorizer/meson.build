twin = static_library('twin', 'twin.c', dependencies: harness)

foreach name : ['accesses', 'barriers', 'calls', 'division', 'guards', 'hot_kernels', 'large_kernels', 'launches', 'logic', 'loops', 'private_and_atomic', 'small_memories', 'waiting']
  test('vectorizer_' + name, executable('vectorizer_' + name, name + '.c', link_with: twin, dependencies: harness),
    suite: ['api', 'kernels'], kwargs: through_loader)
endforeach

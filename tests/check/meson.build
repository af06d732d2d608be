foreach name : ['planted']
  test('check_' + name,
    executable('check_' + name, name + '.c', dependencies: harness,
               c_args: '-DFAULTS_FOLDER="@0@"'.format(meson.current_source_dir() / 'faults')),
    suite: 'check', kwargs: through_loader)
endforeach

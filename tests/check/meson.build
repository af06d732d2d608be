foreach name : ['host', 'planted', 'reporting']
  test('check_' + name,
    executable('check_' + name, name + '.c', dependencies: harness,
               c_args: '-DSOURCE_FOLDER="@0@"'.format(meson.current_source_dir())),
    suite: 'check', kwargs: through_loader)
endforeach

test('check_command', find_program('command.sh'),
  args: [jetcl_command, faulty_example, examples['timer']],
  suite: 'check', kwargs: through_loader)

# Work-items of bfs_step read a level that others write. They all write the same, so it does no harm.
test('check_workloads', jetcl_command,
  args: ['check', '--suppress=global-races:bfs_step:10', files('../harness/workloads.sh'), yardsticks[0]],
  suite: 'check', kwargs: through_loader)

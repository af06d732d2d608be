# The oracle's C: signed sums wrap, casts of floats saturate, and each operation is rounded by itself.
host_flags = ['-O0', '-w', '-fPIC', '-fwrapv', '-fwrapv-pointer', '-fsigned-char', '-fno-strict-float-cast-overflow',
              '-ffp-contract=off', '-Xclang', '-ffloat16-excess-precision=none', '-flax-vector-conversions=none',
              '-fno-builtin', '-fno-omit-frame-pointer']
if meson.is_cross_build()
  host_flags += '--target=@0@-linux-gnu'.format(host_machine.cpu_family())
endif
host_prelude = custom_target('host_prelude', input: 'host/prelude.h', output: 'prelude.pch', depfile: 'prelude.d',
  command: [clang, host_flags, '-x', 'c-header', '@INPUT@', '-o', '@OUTPUT@', '-MD', '-MF', '@DEPFILE@'])
host_command = [clang.full_path()] + host_flags + [
  '-include-pch', host_prelude.full_path(), '-shared', '-nostdlib', '-Wl,-Bsymbolic', '-x', 'c', '-', '-lgcc', '-lm']

generated = executable('generated',
  'buffers.c', 'case.c', 'choices.c', 'compare.c', 'control.c', 'definitions.c', 'dialect.c', 'expressions.c',
  'floating.c', 'functions.c', 'images.c', 'indices.c', 'launches.c', 'main.c', 'places.c', 'platform.c',
  'sharing.c', 'shrink.c', 'statements.c', 'sub_groups.c', 'text.c', 'types.c', 'waiting.c', 'worker.c',
  'host/program.c', 'host/scheduler.c', 'host/translate.c',
  # The fortified longjmp refuses to change stacks.
  c_args: ['-U_FORTIFY_SOURCE', '-DHOST_COMMAND="@0@"'.format('","'.join(host_command)),
           '-DHOST_FOLDER="@0@"'.format(meson.current_build_dir())],
  link_depends: host_prelude,
  dependencies: [opencl_loader, support])

test('generated', generated, args: ['--shrink=20', '1', meson.is_cross_build() ? '30' : '160'],
  suite: 'generated', kwargs: through_loader)
test('generated_checked', generated, args: ['--checked', '--shrink=20', '1', '10'],
  suite: 'generated', kwargs: through_loader)

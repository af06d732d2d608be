formats_sources = files(
  'checks.c',
  'digest.c',
  'module.c',
  'options.c',
  'order.c',
  'plan.c',
  'protocol.c',
  'spirv_words.c',
  'wire.c',
)

formats = static_library('formats', formats_sources, pic: true,
  dependencies: [support, dependency('libxxhash').partial_dependency(compile_args: true)])

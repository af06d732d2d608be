tools_sources = files(
  'graph_file.c',
  'notices.c',
  'profile.c',
  'subscriptions.c',
  'tools.c',
  'trace.c',
  'trace_json.c',
)

# What needs no core, so that the jetcl command and tests can use it too.
tool_files = static_library('tool_files', 'dot.c', 'notice_text.c', 'shared_file.c',
  dependencies: support, pic: true)

compiler_sources += files(
  'casts.c',
  'cut_long_blocks.c',
  'exports.c',
  'fuse_logic.c',
  'poll_deadline.c',
  'promote_half.c',
  'relax_memory.c',
  'sleef.c',
  'turns.c',
  'widen_masks.c',
  'work_item_loops.c',
)

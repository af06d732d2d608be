/* The disk cache, which docs/cache.md describes. Whatever goes wrong in it is a miss, never an error. */
#pragma once

#include "compiler/digest.h"

/* `contents` points into `file`, which the caller frees either way. */
bool jet_cache_load(struct jet_digest key, struct jet_bytes *file, struct jet_reader *contents);
void jet_cache_store(struct jet_digest key, const struct jet_bytes *contents);

/* The disk cache (docs/reference/cache.md). Whatever goes wrong in it is a miss, never an error. */
#pragma once

#include "abi/source_file.h"
#include "formats/digest.h"

#include <limits.h>

enum {
    JET_CACHE_SIZE_LIMIT = 256 << 20,
    /* Leaves room in a path for an entry's name and a temporary ending. */
    JET_CACHE_FOLDER_SIZE = PATH_MAX - 64,
};

struct jet_cache_usage {
    size_t entries;
    size_t bytes;
};

/* False if the cache is off, or has no place. The folder need not exist yet. */
bool jet_cache_find_folder(char folder[JET_CACHE_FOLDER_SIZE]);
/* Removes the least recently used entries until less than `limit` bytes are left, and says what is. */
struct jet_cache_usage jet_cache_trim(const char *path, size_t limit);

/* `contents` points into `file`, which the caller frees either way. */
bool jet_cache_load(struct jet_digest key, struct jet_bytes *file, struct jet_reader *contents);
void jet_cache_store(struct jet_digest key, const struct jet_bytes *contents);
/* Saves source text as JET_SOURCE_FILE, in a folder of its own, whose path it writes. False on failure. */
bool jet_cache_store_source(const char *text, char folder[JET_SOURCE_FOLDER_SIZE]);

/*
 * The host reads the files that a source includes, on the compiler's behalf. So they are found from the
 * host's present folder and with its rights, and the cache knows exactly what a build saw, and what it found
 * missing.
 */
#pragma once

#include "formats/wire.h"
#include "jit/client.h"

struct jet_includes {
    const struct jet_embedded_header *headers; /* these lie over the working folder */
    size_t header_count;
    const struct jet_bytes *program; /* the binary that an order is about */
    struct jet_bytes record;         /* each path asked for, and the digest of what was there */
    bool uses_clock;
};

/* Gives the contents of a JET_MESSAGE_FILE, and adds to the record. */
void jet_includes_read(struct jet_includes *includes, const char *path, struct jet_bytes *answer);

/* Whether the files of an earlier build's record are still as they were. */
bool jet_includes_unchanged(const struct jet_includes *includes, struct jet_blob record);

/* Whether the text names __DATE__, __TIME__ or __TIMESTAMP__. */
bool jet_mentions_clock(const struct jet_bytes *text);

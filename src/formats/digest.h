/* 128-bit hashes, as names and as checksums. */
#pragma once

#include "formats/module.h"
#include "formats/wire.h"

struct jet_digest jet_digest_of(const void *data, size_t size);
void jet_write_digest(struct jet_bytes *bytes, struct jet_digest digest);
struct jet_digest jet_read_digest(struct jet_reader *reader);

static inline bool jet_digest_equal(struct jet_digest a, struct jet_digest b)
{
    return a.words[0] == b.words[0] && a.words[1] == b.words[1];
}

/* Appends the checksum of `body`, and then `body`. */
void jet_write_checked(struct jet_bytes *bytes, const struct jet_bytes *body);
/* Reads a checksum, and fails unless it is that of all that is left. */
struct jet_digest jet_read_checksum(struct jet_reader *reader);

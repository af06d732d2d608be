/*
 * The encoding of program binaries, cache entries and messages. A number is 8 bytes, little-endian. A blob is
 * its size as a number, its bytes, and a NUL, so that text can be used where it lies.
 */
#pragma once

#include "support/bytes.h"

#include <stdint.h>

struct jet_blob {
    const char *data;
    size_t size;
};

void jet_write_number(struct jet_bytes *bytes, uint64_t number);
void jet_write_blob(struct jet_bytes *bytes, const void *data, size_t size);
void jet_write_text(struct jet_bytes *bytes, const char *text);

/* A read that fails gives zero or an empty blob, as do all after it, so that one check covers many. */
struct jet_reader {
    const char *next;
    size_t left;
    bool failed;
};

uint64_t jet_read_number(struct jet_reader *reader);
/* Fails if the number is above `limit`. */
uint64_t jet_read_up_to(struct jet_reader *reader, uint64_t limit);
struct jet_blob jet_read_blob(struct jet_reader *reader);

static inline struct jet_reader jet_reader_of(const struct jet_bytes *bytes)
{
    return (struct jet_reader){.next = bytes->data, .left = bytes->size};
}

#include "formats/digest.h"

/* One shared library fewer to load into the host. */
#define XXH_INLINE_ALL
#include <xxhash.h>

struct jet_digest jet_digest_of(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct jet_digest){{hash.low64, hash.high64}};
}

void jet_write_digest(struct jet_bytes *bytes, struct jet_digest digest)
{
    jet_write_number(bytes, digest.words[0]);
    jet_write_number(bytes, digest.words[1]);
}

struct jet_digest jet_read_digest(struct jet_reader *reader)
{
    uint64_t low = jet_read_number(reader);
    return (struct jet_digest){{low, jet_read_number(reader)}};
}

void jet_write_checked(struct jet_bytes *bytes, const struct jet_bytes *body)
{
    jet_write_digest(bytes, jet_digest_of(jet_bytes_text(body), body->size));
    jet_bytes_append(bytes, body->data, body->size);
    bytes->out_of_memory |= body->out_of_memory;
}

struct jet_digest jet_read_checksum(struct jet_reader *reader)
{
    struct jet_digest checksum = jet_read_digest(reader);
    if (!reader->failed)
        reader->failed = !jet_digest_equal(checksum, jet_digest_of(reader->next, reader->left));
    return checksum;
}

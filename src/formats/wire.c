#include "formats/wire.h"

#include <endian.h>
#include <string.h>

void jet_write_number(struct jet_bytes *bytes, uint64_t number)
{
    uint64_t encoded = htole64(number);
    jet_bytes_append(bytes, &encoded, sizeof encoded);
}

void jet_write_blob(struct jet_bytes *bytes, const void *data, size_t size)
{
    jet_write_number(bytes, size);
    jet_bytes_append(bytes, data, size);
    jet_bytes_append(bytes, "", 1);
}

void jet_write_text(struct jet_bytes *bytes, const char *text)
{
    jet_write_blob(bytes, text, strlen(text));
}

static const char *take(struct jet_reader *reader, size_t size)
{
    reader->failed |= size > reader->left;
    if (reader->failed)
        return NULL;
    const char *taken = reader->next;
    reader->next += size;
    reader->left -= size;
    return taken;
}

uint64_t jet_read_number(struct jet_reader *reader)
{
    uint64_t encoded = 0;
    const char *bytes = take(reader, sizeof encoded);
    if (bytes)
        memcpy(&encoded, bytes, sizeof encoded);
    return le64toh(encoded);
}

uint64_t jet_read_up_to(struct jet_reader *reader, uint64_t limit)
{
    uint64_t number = jet_read_number(reader);
    reader->failed |= number > limit;
    return reader->failed ? 0 : number;
}

struct jet_blob jet_read_blob(struct jet_reader *reader)
{
    size_t size = jet_read_up_to(reader, reader->left);
    const char *data = take(reader, size + 1);
    if (data && data[size] == '\0')
        return (struct jet_blob){data, size};
    reader->failed = true;
    return (struct jet_blob){"", 0};
}

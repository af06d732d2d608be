#include "support/bytes.h"

#include "support/arith.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *jet_bytes_extend(struct jet_bytes *bytes, size_t size)
{
    if (size >= SIZE_MAX / 2 - bytes->size)
        bytes->out_of_memory = true;
    if (bytes->out_of_memory)
        return NULL;

    size_t needed = bytes->size + size + 1;
    if (needed > bytes->capacity) {
        size_t capacity = jet_max(needed, 2 * bytes->capacity);
        char *data = realloc(bytes->data, capacity);
        if (!data) {
            bytes->out_of_memory = true;
            return NULL;
        }
        bytes->data = data;
        bytes->capacity = capacity;
    }
    char *added = bytes->data + bytes->size;
    bytes->size += size;
    bytes->data[bytes->size] = '\0';
    return added;
}

void jet_bytes_append(struct jet_bytes *bytes, const void *data, size_t size)
{
    void *added = jet_bytes_extend(bytes, size);
    if (added && size > 0)
        memcpy(added, data, size);
}

void jet_bytes_vprintf(struct jet_bytes *bytes, const char *format, va_list arguments)
{
    char *text;
    int length = vasprintf(&text, format, arguments);
    if (length < 0) {
        bytes->out_of_memory = true;
        return;
    }
    jet_bytes_append(bytes, text, (size_t)length);
    free(text);
}

void jet_bytes_printf(struct jet_bytes *bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    jet_bytes_vprintf(bytes, format, arguments);
    va_end(arguments);
}

const char *jet_bytes_text(const struct jet_bytes *bytes)
{
    return bytes->data ? bytes->data : "";
}

void jet_bytes_free(struct jet_bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct jet_bytes){0};
}

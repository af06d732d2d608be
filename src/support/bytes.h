/* A growing byte string. It starts as {0} and always ends in a NUL, so it serves as text too. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

struct jet_bytes {
    char *data;
    size_t size;
    size_t capacity;
    /* Set for good by the first append that finds no memory, so that one check covers many appends. */
    bool out_of_memory;
};

/* Makes the string `size` bytes longer and returns the new, unset part, or NULL. */
void *jet_bytes_extend(struct jet_bytes *bytes, size_t size);
void jet_bytes_append(struct jet_bytes *bytes, const void *data, size_t size);
void jet_bytes_printf(struct jet_bytes *bytes, const char *format, ...) __attribute__((format(printf, 2, 3)));
void jet_bytes_vprintf(struct jet_bytes *bytes, const char *format, va_list arguments);
/* Never NULL. */
const char *jet_bytes_text(const struct jet_bytes *bytes);
void jet_bytes_free(struct jet_bytes *bytes);

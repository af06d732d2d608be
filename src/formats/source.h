/* What a program is compiled from. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct jet_embedded_header {
    const char *name;
    const char *text;
    size_t size;
};

struct jet_source {
    const char *text;
    size_t size;
    const char *options;
    const struct jet_embedded_header *headers;
    size_t header_count;
    bool is_spirv; /* that has been validated; otherwise it is OpenCL C */
};

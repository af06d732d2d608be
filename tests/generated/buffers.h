/* The memory of one launch. Each buffer, or its padding, touches an unmapped page at its start or its end. */
#pragma once

#include "case.h"

struct fenced_buffer {
    char *pages;
    size_t pages_size;
    char *data; /* NULL if the argument has no memory of its own */
    size_t size;
};

struct buffers {
    struct fenced_buffer of[MAX_ARGUMENTS];
};

/* The contents depend on the seed only. Inputs cannot be written. */
void create_buffers(struct buffers *buffers, const struct test_case *test, unsigned launch);
void destroy_buffers(struct buffers *buffers);
/* Describes the first difference, or returns NULL. */
const char *find_difference(const struct test_case *test, const struct buffers *expected,
                            const struct buffers *found);

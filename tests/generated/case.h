/* A generated kernel and its launches. The results are the same in every order of work-items. */
#pragma once

#include "choices.h"
#include "types.h"

enum {
    /* Launches 2i and 2i + 1 differ in sizes and values only, so they tend to share a variant. */
    LAUNCH_COUNT = 4,
    MAX_ARGUMENTS = 32,
    MAX_GROUP_SIZE = 256,
    MAX_STRAY = 3, /* elements before and after a padded buffer */
};

struct launch {
    size_t offset[3];
    size_t global_size[3];
    size_t local_size[3];
    bool leaves_local_size_open;
    bool overlaps; /* a twin argument gets the buffer of the argument before it */
};

enum argument_kind {
    ARGUMENT_NUMBER, /* of 32 bits */
    ARGUMENT_INPUT,
    ARGUMENT_OUTPUT,
    ARGUMENT_TWIN,
    ARGUMENT_LOCAL,
};

struct argument {
    const char *name;
    const char *declaration;
    enum argument_kind kind;
    struct type type;
    int64_t values[LAUNCH_COUNT];      /* the number, or the count of elements */
    int64_t image_width[LAUNCH_COUNT]; /* 0 unless it is an image, whose elements are texels */
    bool is_padded;
    bool is_preset; /* every int of it starts as `preset` */
    int preset;
};

struct test_case {
    uint64_t seed;
    const char
        *source; /* of the kernel `generated`, and maybe of `prepare`, which runs once before each launch */
    const char *options;
    unsigned dimensions;
    unsigned sub_group_size;
    struct launch launches[LAUNCH_COUNT];
    unsigned argument_count;
    struct argument arguments[MAX_ARGUMENTS];
    struct outline outline;
};

/* The result lasts until the next call. */
const struct test_case *generate_case(const struct recipe *recipe);
void print_launch(const struct test_case *test, unsigned index);

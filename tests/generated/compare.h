/* Runs a case on the oracle, and then in the ways under test. A kernel that spins raises SIGPROF. */
#pragma once

#include "case.h"

enum {
    MAX_DETAIL = 2000,
};

enum build {
    BUILD_ORACLE,
    BUILD_UNOPTIMISED,
    BUILD_DEFAULT,
    BUILD_FORCED,
    BUILD_COUNT
};

enum outcome {
    AGREES,
    DIFFERS,
    FALLS_BACK,
    IS_REFUSED,
    CRASHES,
    HANGS
};

struct step {
    enum build build;
    unsigned launch;
};

struct verdict {
    enum outcome outcome;
    struct step step; /* kept up to date, so that it is right after a crash too */
    char detail[MAX_DETAIL + 1];
};

struct comparison {
    const char *oracle_platform; /* part of its name; NULL for C on the host */
    const char *source;          /* in place of the generated one, if not NULL */
    bool is_checked;
    bool has_one_step;
    struct step step;
};

/* Only the first failure is kept. */
void note_failure(struct verdict *verdict, enum outcome outcome, const char *detail);
void compare(const struct test_case *test, const struct comparison *how, struct verdict *verdict);
/* The environment variables and options that set the build apart. */
const char *describe_build(const struct test_case *test, enum build build);

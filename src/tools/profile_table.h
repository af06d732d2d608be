/*
 * The memory that `jetcl profile` shares with all processes of its program. They add to it with no lock, so
 * it is up to date however they end.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum {
    JET_PROFILE_ROWS = 1 << 13,
    JET_PROFILE_NAME_SIZE = 464,
    JET_PROFILE_KINDS = 64,
    JET_PROFILE_TRIALS = 1024,
};

struct jet_profile_sum {
    _Atomic uint64_t count;
    _Atomic uint64_t nanoseconds;
    _Atomic uint64_t longest;
    _Atomic uint64_t shortest_inverted; /* so that it can start as 0 */
};

struct jet_profile_row {
    _Atomic uint64_t name_hash; /* 0 in a free row */
    struct jet_profile_sum calls;
    struct jet_profile_sum compiles;    /* those that the cache answered too */
    _Atomic uint64_t widths;            /* each is a power of two, so a bit */
    struct jet_profile_sum quick_calls; /* those that started on quick code */
    char name[JET_PROFILE_NAME_SIZE];
};

/* Of the commands that launch no kernel. */
struct jet_profile_kind {
    _Atomic uint64_t command_type; /* 0 in a free row */
    struct jet_profile_sum calls;
    _Atomic uint64_t bytes;
};

struct jet_profile_trial {
    _Atomic uint32_t row; /* its index plus one, written last */
    uint32_t percent;     /* of the time of the best plan before it */
    uint32_t has_won;
    char plan[116];
};

struct jet_profile_table {
    _Atomic uint32_t trial_count; /* may pass the room for them */
    struct jet_profile_trial trials[JET_PROFILE_TRIALS];
    struct jet_profile_sum builds;
    struct jet_profile_sum other_commands;
    struct jet_profile_kind kinds[JET_PROFILE_KINDS];
    struct jet_profile_row kernels_without_a_row;
    struct jet_profile_row rows[JET_PROFILE_ROWS];
};

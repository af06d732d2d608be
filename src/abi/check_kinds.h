/* The kinds of check. A set of them has the bit JET_CHECK(id) for each. */
#pragma once

/* As X(id, name, what it finds). */
#define JET_CHECK_KINDS(X)                                                                                   \
    X(BOUNDS, "bounds", "Accesses out of bounds, through invalid pointers or to read-only memory")           \
    X(BARRIERS, "barriers", "Barriers that only some work-items reach")                                      \
    X(COLLECTIVES, "collectives", "Sub-group functions and async copies that only some call")                \
    X(LOCAL_RACES, "local-races", "Races on local memory")                                                   \
    X(GLOBAL_RACES, "global-races", "Races on global memory")                                                \
    X(UNINITIALIZED, "uninitialized", "Uses of uninitialized memory")                                        \
    X(WRITE_ONLY, "write-only", "Reads of write-only buffers")                                               \
    X(ALIGNMENT, "alignment", "Misaligned accesses")                                                         \
    X(FREED, "freed", "Uses of freed SVM or USM")                                                            \
    X(ORDER, "order", "Commands on the same bytes that nothing orders")                                      \
    X(MAPPINGS, "mappings", "Commands on a mapped region")                                                   \
    X(HANDLES, "handles", "Handles that are released twice, or used after release")                          \
    X(LEAKS, "leaks", "Objects that are never released")

#define JET_CHECK_KIND_ID(id, name, meaning) JET_CHECK_##id,
enum jet_check_kind {
    JET_CHECK_KINDS(JET_CHECK_KIND_ID) JET_CHECK_KIND_COUNT
};

#define JET_CHECK(id) (1U << JET_CHECK_##id)

enum {
    JET_ALL_CHECKS = (1 << JET_CHECK_KIND_COUNT) - 1,
    JET_USUAL_CHECKS = JET_ALL_CHECKS & ~JET_CHECK(LEAKS),
    /* Those that need to know which bytes a kernel has touched count too. */
    JET_KERNEL_CHECKS = JET_USUAL_CHECKS & ~JET_CHECK(HANDLES),
};

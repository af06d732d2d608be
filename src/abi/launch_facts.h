/* What holds for every launch of a variant. All zeros promises nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    /* Image and sampler arguments, counted together, whose format or bits can be launch facts. */
    JET_KNOWN_HANDLES = 16,
    /* Arguments, from the first, whose values can be launch facts. */
    JET_KNOWN_VALUES = 32,
    /* In bytes. A table starts at a multiple of the unit, so that all of its last one can be read. */
    JET_TABLE_UNIT = 64,
    JET_MAX_TABLE_SIZE = 512,
    /* In work-items. Few programs go beyond a GPU's groups, so the code for the others does not allow for
     * that. */
    JET_SMALL_GROUP_SIZE = 1024,
    JET_MAX_GROUP_SIZE = 4096,
};

/*
 * As X(type, name, extent, usual, general). `usual` is its value in an ordinary launch, which tools assume.
 * `general` says whether a variant that has to serve many launches still relies on it.
 */
#define JET_LAUNCH_FACTS(X)                                                                                  \
    /* Of 32-bit integer arguments; 0 where unknown. */                                                      \
    X(uint8_t, values, [JET_KNOWN_VALUES], { 0 }, false)                                                     \
    X(uint32_t, handles, [JET_KNOWN_HANDLES], { 0 }, false)                                                  \
    /* Of `constant` arguments that may be held in registers, in JET_TABLE_UNIT; 0 for any other. */         \
    X(uint8_t, table_sizes, [JET_KNOWN_VALUES], { 0 }, false)                                                \
    /* A bit for each argument that `disjoint_buffers` does not cover. */                                    \
    X(uint32_t, overlapping, , 0, false)                                                                     \
    /* For checked mode: a bit for each argument that may have unset bytes, or be write-only. */             \
    X(uint32_t, unset_arguments, , 0, true)                                                                  \
    X(uint32_t, write_only_arguments, , 0, true)                                                             \
    /* Of every group, the last too. */                                                                      \
    X(uint16_t, local_size, [3], {0}, false)                                                                 \
    X(bool, knows_handles, , false, false)                                                                   \
    /* Where `flat` is false, the global size is above 1. */                                                 \
    X(bool, knows_flatness, , true, false)                                                                   \
    /* The global size is 1. */                                                                              \
    X(bool, flat, [3], {false}, false)                                                                       \
    /* Dimension 0 is too short to fill a vector, and another is not. */                                     \
    X(bool, short_rows, , false, true)                                                                       \
    /* The global size of dimension 1 or 2 is above 1, but would leave most lanes of a vector idle. */       \
    X(bool, shallow, [3], {false}, false)                                                                    \
    /* For checked mode: the host wants to know which bytes are touched. */                                  \
    X(bool, wants_footprints, , false, true)                                                                 \
    X(bool, no_offset, , true, false)                                                                        \
    /* Global ids are below JET_SMALL_LIMIT. */                                                              \
    X(bool, small_ids, , true, true)                                                                         \
    /* A group has at most JET_SMALL_GROUP_SIZE work-items. */                                               \
    X(bool, small_groups, , true, true)                                                                      \
    /* Pointer and image arguments span less than JET_SMALL_LIMIT bytes. */                                  \
    X(bool, small_buffers, , true, true)                                                                     \
    /* No two of them overlap, unless both are in `overlapping`. */                                          \
    X(bool, disjoint_buffers, , true, false)

// NOLINTBEGIN(bugprone-macro-parentheses): these are declarations and initialisers.
#define JET_DECLARE_FACT(type, name, extent, usual, general) type name extent;
#define JET_USUAL_FACT(type, name, extent, usual, general) .name = usual,
// NOLINTEND(bugprone-macro-parentheses)

struct jet_launch_facts {
    JET_LAUNCH_FACTS(JET_DECLARE_FACT)
};

static inline unsigned jet_largest_group(const struct jet_launch_facts *facts)
{
    return facts->small_groups ? JET_SMALL_GROUP_SIZE : JET_MAX_GROUP_SIZE;
}

/* `local_size` has zeros where it is not known. */
static inline struct jet_launch_facts jet_usual_facts(unsigned dimensions, const uint16_t local_size[3])
{
    struct jet_launch_facts facts = {JET_LAUNCH_FACTS(JET_USUAL_FACT)};
    for (unsigned d = 0; d < 3; d++) {
        facts.flat[d] = d >= dimensions;
        facts.local_size[d] = local_size[0] && !local_size[d] ? 1 : local_size[d];
    }
    facts.small_groups =
        (uint64_t)facts.local_size[0] * facts.local_size[1] * facts.local_size[2] <= JET_SMALL_GROUP_SIZE;
    return facts;
}

/* Drops all but the facts that few launches differ in. */
static inline void jet_generalize_facts(struct jet_launch_facts *facts)
{
#define JET_DROP_FACT(type, name, extent, usual, general)                                                    \
    memset(&facts->name, 0, (general) ? 0 : sizeof facts->name);
    JET_LAUNCH_FACTS(JET_DROP_FACT)
#undef JET_DROP_FACT
}

static inline bool jet_facts_match(const struct jet_launch_facts *a, const struct jet_launch_facts *b,
                                   bool ignore_local_size)
{
#define JET_SAME_FACT(type, name, extent, usual, general)                                                    \
    (memcmp(&a->name, &b->name, sizeof a->name) == 0 ||                                                      \
     (ignore_local_size && (const void *)&a->name == a->local_size)) &&
    return JET_LAUNCH_FACTS(JET_SAME_FACT) true;
#undef JET_SAME_FACT
}

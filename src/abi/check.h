/* What checked code and its run time agree on, beyond abi/kernel.h. */
#pragma once

#include "abi/kernel.h"

enum jet_action {
    JET_READ,
    JET_WRITE,
    JET_ATOMIC_READ,
    JET_ATOMIC_WRITE,
    JET_ACTION_COUNT,
};

/* What a pointer points into. The kernel's arguments come last, and after them the table's variables. */
enum jet_object_number {
    JET_UNKNOWN_OBJECT,
    JET_NULL_OBJECT,
    JET_UNSET_OBJECT,
    JET_FIRST_ARGUMENT_OBJECT,
    /* A flag: the pointer has been in memory or an integer, and may have left for another object. */
    JET_GUESSED_OBJECT = 1 << 30,
};

struct jet_source_place {
    const char *file; /* NULL if the program has no lines */
    const char *text; /* the line, or a part of a long one; may be NULL */
    uint64_t line;
    uint64_t column;
    uint64_t caret; /* where that column is in the text */
};

/* As enum jet_portable_space. */
enum jet_variable_space {
    JET_PRIVATE_VARIABLE,
    JET_GLOBAL_VARIABLE,
    JET_CONSTANT_VARIABLE,
    JET_LOCAL_VARIABLE,
};

struct jet_variable {
    const char *name;    /* may be NULL */
    const void *address; /* of a global or constant one */
    uint64_t local_offset;
    uint64_t size;
    uint64_t space;
};

/* A checked variant's object file holds this as JET_CHECKS_SYMBOL. */
struct jet_check_table {
    const struct jet_source_place *places; /* numbered alike in all variants of a kernel */
    const struct jet_variable *variables;
    uint64_t place_count;
    uint64_t variable_count;
    uint64_t plane_count;
};

#define JET_CHECKS_SYMBOL "jet.checks"

/* The memory that a pointer argument may reach. */
struct jet_reach {
    uint64_t before; /* bytes from its start to the pointer; 0 under the launch fact `small_buffers` */
    uint64_t size;
    uint64_t writable_size; /* the size, or 0 */
};

/*
 * What the entry point of a checked variant is given. Local memory starts as zeros, and so do its shadows:
 * planes that have JET_SHADOW_SCALE bytes for each of its bytes.
 */
struct jet_checked_launch {
    struct jet_launch launch;
    uint64_t shadow; /* the address of the first plane */
    uint64_t plane_size;
    uint64_t zero;
    struct jet_reach extents[]; /* by argument */
};

/* A tag says who has touched local memory: from the top, 1 + the epoch, the linear local id, the place. */
enum {
    JET_SHADOW_SCALE = sizeof(uint32_t),
    JET_TAG_ITEM_SHIFT = 12,
    JET_TAG_EPOCH_SHIFT = 22,
    JET_TAG_NO_PLACE = (1 << JET_TAG_ITEM_SHIFT) - 1,
    JET_EPOCH_COUNT = (1 << (32 - JET_TAG_EPOCH_SHIFT)) - 1,
};

_Static_assert(JET_MAX_GROUP_SIZE <= 1 << (JET_TAG_EPOCH_SHIFT - JET_TAG_ITEM_SHIFT), "a tag holds any id");

/* In local memory. An epoch lasts from one barrier that orders local memory to the next. */
struct jet_group_clock {
    uint32_t epoch;
    uint32_t is_due; /* the region has ended in such a barrier */
};

/* An arrival says at which barrier a work-item waits: the number of its copy, and below that 1 + its place.
 */
enum {
    JET_ARRIVAL_COPY_SHIFT = 20,
};

/*
 * The imports of checked code. A site is JET_ACTION_COUNT * place + action, and x, y and z are the global id.
 * Any of them may abandon the kernel rather than return.
 */

/* For an access that is not within its object. Returns 1 if a guessed object was wrong and it may go ahead.
 */
uint32_t jet_checked_access(uint32_t site, uint32_t object, int64_t offset, uint64_t length, uint64_t address,
                            uint64_t x, uint64_t y, uint64_t z);
/* For a write outside an image. */
void jet_checked_texel(uint32_t site, uint32_t object, int32_t u, int32_t v, int32_t w, uint64_t x,
                       uint64_t y, uint64_t z);
void jet_checked_race(uint32_t site, uint32_t tag, uint64_t address, uint32_t other_tag,
                      uint32_t other_action, uint64_t x, uint64_t y, uint64_t z);
/* After each region. `arrivals` is by linear local id, and may be NULL. Returns 0 if the group must stop. */
uint32_t jet_checked_region(struct jet_group_clock *clock, uint32_t *arrivals, uint32_t next_region,
                            uint64_t group_x, uint64_t group_y, uint64_t group_z);

/* What checked code and its run time agree on, beyond abi/kernel.h. */
#pragma once

#include "abi/check_kinds.h"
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

/* The shadows that the code keeps for a pointer argument, as flags. */
enum jet_argument_watch {
    JET_GRAIN_MASK = 7, /* bytes that share a tag: 1, 2 or 4. 0 if races are not looked for */
    JET_WATCHES_READERS = 1 << 3,
    JET_FOLLOWS_UNSET = 1 << 4,
    JET_NOTES_FOOTPRINT = 1 << 5,
};

/* A checked variant's object file holds this as JET_CHECKS_SYMBOL. */
struct jet_check_table {
    const struct jet_source_place *places; /* numbered alike in all variants of a kernel */
    const struct jet_variable *variables;
    const uint8_t *watches; /* by argument */
    uint64_t place_count;
    uint64_t variable_count;
    uint64_t plane_count;
    uint64_t kinds;
    uint64_t party_size;    /* so many work-items in a row cannot race each other */
    uint64_t epoch_shift;   /* in a tag of local memory */
    uint64_t has_epochs;    /* some barrier orders global memory */
    uint64_t hands_off;     /* races on global memory were not looked for, as atomics may order accesses */
    uint64_t follows_local; /* local memory has a shadow of what is unset */
    uint64_t copy_count;    /* of struct jet_copy_count, in local memory */
    uint64_t copies_offset;
};

#define JET_CHECKS_SYMBOL "jet.checks"

/*
 * A grain of global memory has a tag and a note for its last writer, its first reader, and one more reader.
 * Atomics count as readers. A tag is the launch's first tag plus the linear global id, so older ones are
 * void.
 */
enum jet_party {
    JET_WRITER,
    JET_FIRST_READER,
    JET_OTHER_READER,
    JET_PARTY_COUNT,
};

/* A note holds the global epoch, and below that the site. Each stops at its largest value. */
enum {
    JET_NOTE_EPOCH_SHIFT = 15,
    JET_NOTE_NO_SITE = (1 << JET_NOTE_EPOCH_SHIFT) - JET_ACTION_COUNT,
    JET_LAST_GLOBAL_EPOCH = (1 << (32 - JET_NOTE_EPOCH_SHIFT)) - 1,
};

/* Values and memory have a shadow byte for each byte. It is 0 if that is set, and otherwise has these. */
enum {
    JET_UNSET_OBJECT_MASK = 0x3f, /* the object that it comes from; all ones if that is not known */
    JET_IS_UNSET = 0x40,
    JET_IS_ONLY_COPIED = 0x80,
};

static inline uint8_t jet_unset_byte(uint32_t object)
{
    return JET_IS_UNSET | JET_IS_ONLY_COPIED |
           (object < JET_UNSET_OBJECT_MASK ? object : JET_UNSET_OBJECT_MASK);
}

enum jet_unset_use {
    JET_UNSET_BRANCH,
    JET_UNSET_ADDRESS,
    JET_UNSET_RESULT,
};

/* The memory that a pointer argument may reach, and its shadows from the start of that. Any may be NULL. */
struct jet_reach {
    uint64_t before; /* bytes from its start to the pointer; 0 under the launch fact `small_buffers` */
    uint64_t size;
    uint64_t writable_size; /* the size, or 0 */
    uint8_t *unset;
    uint8_t *footprints[2]; /* of reads, and of writes: not 0 for a byte that was touched */
    uint32_t *tags[JET_PARTY_COUNT];
    uint32_t *notes[JET_PARTY_COUNT];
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
    uint64_t unset_distance; /* from local memory to its shadow of what is unset */
    uint64_t first_tag;
    uint64_t tag_count;
    struct jet_reach extents[]; /* by argument */
};

/* A tag says who has touched local memory: from the top, 1 + the epoch, the linear local id, the place. */
enum {
    JET_SHADOW_SCALE = sizeof(uint32_t),
    JET_TAG_ITEM_SHIFT = 12,
    JET_TAG_NO_PLACE = (1 << JET_TAG_ITEM_SHIFT) - 1,
};

/* The epoch has the bits that the ids leave. Shadows are cleared whenever it runs out of them. */
static inline unsigned jet_tag_epoch_shift(const struct jet_launch_facts *facts)
{
    return JET_TAG_ITEM_SHIFT + (unsigned)__builtin_ctz(jet_largest_group(facts));
}

/* As CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE. */
enum {
    JET_LOCAL_FENCE = 1,
    JET_GLOBAL_FENCE = 2,
};

/* In local memory. An epoch lasts from one barrier that orders that memory to the next. */
struct jet_group_clock {
    uint32_t epoch;
    uint32_t fences; /* of the barrier in which the region has ended */
    uint32_t global_epoch;
};

/* For an async copy that only some work-items may reach: how often it was called in this region. */
struct jet_copy_count {
    uint32_t calls;
    uint32_t place;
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
/* What is asked of jet_checked_global, as flags. */
enum {
    JET_WRITE_DIFFERS = 1, /* from what another work-item may have written there */
    JET_LEAVES_TAGS = 2,   /* the code leaves none itself */
};
/* For an access to an argument's memory that may race. */
void jet_checked_global(uint32_t site, uint32_t object, int64_t offset, uint64_t length, uint32_t flags,
                        uint64_t x, uint64_t y, uint64_t z);
void jet_checked_misaligned(uint32_t site, uint32_t object, int64_t offset, uint64_t length,
                            uint32_t alignment, uint64_t x, uint64_t y, uint64_t z);
/* For a read of an argument that may be write-only. */
void jet_checked_read(uint32_t site, uint32_t object, int64_t offset, uint64_t length, uint64_t x, uint64_t y,
                      uint64_t z);
/* `shadow` has a shadow byte that is not 0. */
void jet_checked_unset(uint32_t place, uint32_t use, uint32_t shadow, uint64_t x, uint64_t y, uint64_t z);
void jet_checked_sub_group(uint32_t place, uint32_t caller_count, uint32_t size, uint64_t x, uint64_t y,
                           uint64_t z);
/* After each region. `arrivals` is by linear local id, and may be NULL. Returns 0 if the group must stop. */
uint32_t jet_checked_region(struct jet_group_clock *clock, uint32_t *arrivals, uint32_t next_region,
                            uint64_t group_x, uint64_t group_y, uint64_t group_z);

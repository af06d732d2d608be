/* The bytes that commands have touched, and the regions that are mapped. */
#pragma once

#include "core/check/callers.h"

enum {
    /* Commands that are all in order among themselves share a chain. */
    JET_CHAIN_COUNT = 64,
    /* Of a footprint that has more ranges, the rest is left out. */
    JET_MAX_RANGES = 4096,
};

/* For each chain, how many of its commands are known to have ended. */
struct jet_clock {
    uint32_t counts[JET_CHAIN_COUNT];
};

struct jet_address_range {
    uintptr_t start;
    uintptr_t end;
};

/* What one command has read, or written, of one piece of memory. It is freed with free. */
struct jet_footprint {
    struct jet_footprint *next;
    bool writes;
    bool is_on_device; /* and not the host's side of a transfer, which may well be a mapped region */
    uintptr_t origin;  /* from which reports count offsets */
    char memory[112];  /* how they name it */
    size_t range_count;
    struct jet_address_range ranges[]; /* ascending */
};

/* A command that has ended. */
struct jet_actor {
    cl_command_type type;
    char name[96]; /* of the kernel, or of the type */
    bool is_kernel;
    uint64_t queue_id;
    struct jet_caller caller;
    unsigned chain; /* JET_CHAIN_COUNT if there was none to spare */
    uint32_t count;
};

/* `argument` may be NULL, and so may `memory`. Returns NULL without memory. */
struct jet_footprint *jet_new_footprint(const char *argument, cl_mem memory, uintptr_t address, bool writes,
                                        size_t range_room);

/* Reports the conflicts with earlier commands that `clock` lacks, and with mappings. Takes the footprints. */
void jet_judge_accesses(cl_context context, const struct jet_actor *actor, const struct jet_clock *clock,
                        struct jet_footprint *footprints);
/* For when every later command will come after `clock`. */
void jet_forget_accesses_before(const struct jet_clock *clock);
void jet_forget_accesses(uintptr_t start, size_t size);

/* A mapping goes through these in turn: its map is enqueued and ends, and its unmap is enqueued and ends.
 * Those that return an id give 0 if there is none. */
uint64_t jet_plan_mapping(struct jet_address_range range, bool writes, const struct jet_caller *caller);
struct jet_footprint *jet_open_mapping(uint64_t id);
uint64_t jet_claim_mapping(uintptr_t start);
struct jet_footprint *jet_close_mapping(uint64_t id);
bool jet_has_mappings(void);

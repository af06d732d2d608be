/* The memory of buffers and allocations, by its address: who made it, whether it is freed, what is unset. */
#pragma once

#include "core/check/callers.h"

enum {
    /* In a shadow: see abi/check.h. */
    JET_UNSET_BYTE = 0xff,
};

/* A byte for each byte of the memory. It goes when all of them are set, and never comes back. */
struct jet_unset_shadow {
    atomic_uint references;
    uintptr_t start;
    size_t size;
    _Atomic size_t set_size; /* so many bytes from the start are known to be set */
    unsigned char bytes[];
};

struct jet_known_memory {
    uintptr_t start;
    size_t size;
    bool is_allocation;
    bool is_freed;
    bool is_unset;               /* in some part */
    struct jet_caller last_call; /* that created or freed it */
};

/* False unless the address lies in such memory. */
bool jet_find_memory(uintptr_t address, struct jet_known_memory *found);
/* That of the memory around the address, retained. NULL if all of it is set. */
struct jet_unset_shadow *jet_find_unset_shadow(uintptr_t address);
/* Also finds out whether all is set by now. The shadow may be NULL. */
void jet_release_unset_shadow(struct jet_unset_shadow *shadow);
/* True if these bytes cover the whole memory around their start, which then counts as set. */
bool jet_set_whole_memory(uintptr_t start, size_t size);

void jet_add_leaked_allocations(void);

/* unset.c: how many bytes come before the first that is not 0. */
size_t jet_count_zeros(const unsigned char *bytes, size_t size);

/* A kernel's variants: one for each set of launch facts that it has met, with the best code for them so far.
 */
#pragma once

#include "devices/cpu/code/code.h"

/* A variant goes through these in order, but returns to waiting after each trial. */
enum jet_stage {
    JET_STAGE_BORROWING, /* it runs quick code, or that of a variant with fewer facts: see tiers.h */
    JET_STAGE_WARMING,   /* it has its own, and is timed to see whether it is hot: see tuning.h */
    JET_STAGE_WAITING,   /* for a challenger */
    JET_STAGE_TRYING,
    JET_STAGE_SETTLED,
    JET_STAGE_MIXING, /* instead of all those */
};

enum {
    JET_MAX_MIXED = 4,
};

struct jet_variant {
    struct jet_code *_Atomic code; /* NULL only until a launch has got some */
    _Atomic enum jet_stage stage;
    atomic_bool ignores_local_size;
    struct jet_launch_facts facts;
    struct jet_cpu_kernel *kernel;
    struct jet_variant *older;
    struct jet_variant *_Atomic with_values; /* a list of this variant for particular loop bounds */

    _Alignas(64) _Atomic uint64_t heat; /* nanoseconds that threads have spent on it in this stage */
    uint64_t least_heat;                /* for code of its own, if it borrows optimised code */
    struct jet_long_lock making;
    /* The fork generations in which its own code was ordered, or 0. */
    atomic_int needed_in;
    atomic_int wished_for_in;
    atomic_bool is_overdue;      /* it has run long on quick code, and the cache says so */
    atomic_bool has_failed;      /* to get it, and the application has not been told */
    atomic_bool has_fallen_back; /* to code of width 1 */
    atomic_uint failures;
    struct jet_tuning *_Atomic tuning;
    struct jet_code *mixed[JET_MAX_MIXED];
};

/* Finds or makes a variant that is right for the launch and has code. It lasts as long as the program. */
cl_int jet_find_variant(const struct jet_kernel_event *launch, struct jet_variant **found);
/* The same without waiting for anything. NULL if there is none yet. */
struct jet_variant *jet_find_ready_variant(const struct jet_kernel_event *launch);
/* Its sibling whose code takes tiles that start anywhere. NULL without memory. */
struct jet_variant *jet_find_unaligned_variant(const struct jet_kernel_event *launch, struct jet_code *quick);
/* With all that are older. */
void jet_free_variants(struct jet_variant *variant);

cl_int jet_cpu_find_events(cl_context context, struct jet_device_kernel *base, cl_bitfield *events,
                           const cl_bitfield **by_argument);

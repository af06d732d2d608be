/* What the files of this folder share. */
#pragma once

#include "core/children/family.h"
#include "support/lock.h"

struct jet_wait {
    struct jet_member *waiter;
    struct jet_wait *next;
};

/* A launch, a marker or a user event. It is freed when it is complete, and kernels have no reference to it.
 */
struct jet_member {
    struct jet_family *family;
    struct jet_member *parent;
    cl_event launch;          /* NULL if there is nothing, or nothing more, to run */
    uint64_t weight;          /* the launch's work-items */
    size_t launch_size, size; /* bytes */
    bool is_user_event;

    STAILQ_ENTRY(jet_member) in_line;
    STAILQ_HEAD(jet_members, jet_member) children; /* until its own work is over */
    size_t blockers;                               /* its parent's work, and the events that it waits for */
    size_t unfinished;                             /* its own work, and its children */
    atomic_int status;

    /* As an event. */
    int64_t handle; /* 0 if it has none */
    uint32_t references;
    bool is_settled; /* nothing waits for it any more */
    struct jet_wait *waiters;
    uint64_t started, times[2];
    void *captured_times;
};

struct jet_event_slot {
    struct jet_member *member;
    uint32_t next_free; /* plus 1 */
};

struct jet_family {
    cl_event event; /* the head's */
    const struct jet_kernel_event *launch;
    uint32_t block_count;

    /* Guards what follows, and the members. Nothing else is locked or called under it. */
    struct jet_lock lock;
    struct jet_member head;
    size_t size;               /* bytes */
    uint64_t busy;             /* the weight of the launches that are ready or running */
    struct jet_members ready;  /* unblocked launches, which the next thread to end one starts */
    struct jet_members passed; /* unblocked markers */
    struct jet_event_slot *slots;
    uint32_t slot_count, slot_capacity, first_free, serial;

    _Atomic(cl_kernel) blocks[]; /* made when first needed */
};

/* family.c. The first makes the family if there is none, and gives NULL without memory. */
struct jet_member *jet_member_of(const struct jet_parent *parent);
/* Under the lock. */
void jet_wait_for_member(struct jet_member *waiter, struct jet_wait *wait, struct jet_member *awaited);
void jet_settle_member(struct jet_member *member, cl_int status);
void jet_free_member_if_unused(struct jet_member *member);

/* device_events.c, under the lock. The first gives the member a handle, and is false without memory. */
bool jet_list_event(struct jet_member *member);
void jet_unlist_event(struct jet_member *member);
struct jet_member *jet_find_event(const struct jet_family *family, int64_t handle);
void jet_hand_out_times(const struct jet_member *member);

/* start.c. `busy` is the family's. It may have ended when this returns. */
void jet_start_children(struct jet_member *first, uint64_t busy);

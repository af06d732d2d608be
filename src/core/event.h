/*
 * Events. A command is a struct that embeds the event as its first member and points to a table of
 * operations. It goes QUEUED -> (its blockers end) -> SUBMITTED -> RUNNING -> COMPLETE or an error.
 */
#pragma once

#include "core/object.h"

#include <stdint.h>

struct jet_run;

struct jet_event_ops {
    /* Does `count` of the command's units. Threads may do other units at the same time. NULL for a command
     * that only orders others, and for a kernel, which its device runs. */
    cl_int (*run)(cl_event event, size_t first, size_t count);
    /* Lets go of what the command holds, whether it ran or not. Called once. May be NULL. */
    void (*finish)(cl_event event);
    /* For a command without units that ends by itself later: it has started. May be NULL. */
    void (*begin)(cl_event event);
    /* Corrects what tools are told of the event. May be NULL. */
    void (*describe)(cl_event event, struct jet_run *run);
    /* Whether it may use that memory. Called under the queue's lock, perhaps after `finish`. NULL if it uses
     * none. */
    bool (*may_use)(cl_event event, const char *start, size_t size);
};

enum jet_event_time {
    JET_TIME_QUEUED,
    JET_TIME_SUBMITTED,
    JET_TIME_STARTED,
    JET_TIME_ENDED,
    JET_TIME_WORK_ENDED, /* 0 unless it has had to wait for children */
    JET_TIME_COUNT,
};

/* One event's wait for another. It lives in the waiter and is listed by the blocker. */
struct jet_edge {
    cl_event waiter;
    struct jet_edge *next;
    bool passes_failure;
};

enum {
    JET_INLINE_EDGES = 2,
    /* A transfer of up to this many bytes is brief. */
    JET_BRIEF_BYTES = 32 << 10,
};

/*
 * A command that fails is lost: it did not run, and its queue's next blocking call says so. These statuses
 * are the two failures that lose nothing. The application sees them as jet_public_status gives them.
 */
enum {
    JET_CANCELLED = INT32_MIN, /* the application stopped it, by failing a user event */
    JET_RAN_WITH_FAULTS,       /* checked mode has reported them */
};

static inline cl_int jet_public_status(cl_int status)
{
    if (status == JET_CANCELLED)
        return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return status == JET_RAN_WITH_FAULTS ? CL_OUT_OF_RESOURCES : status;
}

/* Adds a failure to the status of a whole with several parts. One that loses nothing never hides a loss. */
static inline void jet_add_failure(atomic_int *whole, cl_int status)
{
    if (jet_public_status(status) == status)
        atomic_store(whole, status);
    else
        atomic_compare_exchange_strong(whole, &(int){CL_COMPLETE}, status);
}

struct _cl_event {
    struct jet_object base;
    const struct jet_event_ops *ops;
    cl_context context;
    cl_command_queue queue; /* NULL for a user event */
    cl_command_type command_type;
    uint64_t id;      /* 0 unless a tool watched when the command was made */
    bool is_recorded; /* it belongs to a graph, and runs only through the graph's steps */
    bool is_step;     /* of a submitted graph; its queue does not list it */
    bool is_unseen;   /* the application has no handle to it, so it never gets a callback */
    bool is_child;    /* a kernel has enqueued it; its queue does not list it */
    bool in_family;   /* it is a child, or may have some: see children/family.h */

    /* Set by the command before it is enqueued. */
    size_t units;        /* pieces of work that threads can share; 0 when there is nothing to run */
    bool brief;          /* sure to take less time than waking a worker, so whoever unblocks it runs it */
    uint32_t stack_size; /* that a thread must have left to run it as a brief command */

    atomic_int status;
    atomic_bool has_sleepers;
    atomic_int doom;     /* the error that it will end with, without running */
    atomic_bool claimed; /* a user event's status has been set */
    bool cancels;        /* its failure is the application's wish */
    bool profiled;
    uint64_t times[JET_TIME_COUNT];
    uint64_t watchers_note;
    struct jet_checked_event *checked; /* checked mode's record of it, or NULL */
    _Atomic uint64_t deadline;         /* for a device that limits its time */
    struct jet_member *_Atomic member; /* its place in a family, or NULL */

    atomic_size_t blockers;
    struct jet_edge *_Atomic dependents;
    struct jet_edge *edges;
    struct jet_edge inline_edges[JET_INLINE_EDGES];
    struct jet_event_callbacks *_Atomic callbacks; /* NULL until it gets one */

    /* The place among its queue's unfinished commands, under the queue's lock. */
    uint64_t sequence;
    bool follows_all;    /* it waits for every older command, so waiting for it is waiting for them */
    uint64_t needs_from; /* it waits, at least, for every command from this place on */
    atomic_bool is_awaited_with_all; /* by clFinish, which needs the older commands too */
    cl_event older;
    cl_event newer;
    cl_event next_ready; /* for whoever holds the command between its blockers' end and its start */
};

/* Allocates a command of `size` bytes, zeroed, with one reference and no units. NULL without memory. */
void *jet_command_create(size_t size, const struct jet_event_ops *ops, cl_command_queue queue,
                         cl_command_type type);
/* Destroys a command that will not be enqueued. */
void jet_command_discard(cl_event event);

cl_event jet_user_event_create(cl_context context);
/* False if the status was set before. */
bool jet_user_event_finish(cl_event event, cl_int status);

void jet_event_release(cl_event event);
/* Returns the final status: CL_COMPLETE or an error. */
cl_int jet_event_wait(cl_event event);
/* The same, but it neither spins nor lends the thread to the device. */
cl_int jet_event_sleep(cl_event event);

static inline bool jet_event_has_ended(cl_event event)
{
    return atomic_load(&event->status) <= CL_COMPLETE;
}

/* A `may_use` for commands that can reach all memory. */
bool jet_may_use_any(cl_event event, const char *start, size_t size);

/* For queues: makes `edges` hold that many. False without memory. */
bool jet_event_reserve_edges(cl_event event, size_t count);
/* For queues: `edge` is the waiter's storage. */
void jet_event_block_on(cl_event waiter, cl_event blocker, struct jet_edge *edge, bool passes_failure);
/* For queues: all of the command's blockers have been named. */
void jet_event_arm(cl_event event);

/* Keeps a command that is not yet enqueued from starting, until a call of jet_event_let_go. Meanwhile it may
 * get more blockers. */
void jet_event_hold(cl_event event);
void jet_event_let_go(cl_event event);

/* For devices. After jet_event_finish the event may be gone. */
void jet_event_start(cl_event event);
void jet_event_finish(cl_event event, cl_int status);

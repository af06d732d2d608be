/*
 * A pool has one seat per compute unit, and a thread holds a seat to run commands. Every seat but the first
 * has its own worker. The first is for a host thread that waits, since that saves waking anyone and being
 * woken. If no host thread comes within a moment, a deputy thread takes that seat.
 *
 * A command waits in the inbox. The thread that takes it out starts it. If it has several units, that thread
 * opens a job on the board and calls the seats that have a share.
 */
#pragma once

#include "devices/cpu/pool/board.h"
#include "devices/cpu/pool/inbox.h"

/*
 * A seat's mail. A worker that is not busy gets calls; a busy one looks for work when it is done. It says
 * that it is looking before it looks, and work is in place before anyone is called, so none is missed.
 */
enum {
    JET_SEAT_EMPTY, /* its worker has not started; or, for the first seat, nobody holds it */
    JET_SEAT_ASLEEP,
    JET_SEAT_BUSY,
    JET_SEAT_LOOKING,
    JET_SEAT_CALLED, /* to the inbox. Higher values are calls to a job. */
};

enum {
    JET_HOST_SEAT = 0,
    JET_MAX_RELIEFS = 64,
};

struct jet_seat {
    alignas(64) atomic_int mail;
    atomic_int cpu;              /* where it last ran a chunk */
    _Atomic(cl_context) context; /* whose command it runs, while it is busy */

    /* These are for the seat's holder. */
    alignas(64) struct jet_pool *pool;
    unsigned index;
    bool is_relief;
    struct jet_scratch scratch;
    uint64_t narrowed_ns; /* when its worker was kept to part of its NUMA node; 0 if it has all of it */
    uint64_t next_move_ns;
};

struct jet_pool {
    cpu_set_t cpus;
    unsigned seat_count;
    bool is_crowded; /* it has more seats than CPUs */
    jet_run_fn run;
    struct jet_pool *next_pool; /* under the lock of the list of pools */

    /* All that a forked child starts again. */
    struct jet_pool_state {
        atomic_bool has_started; /* the tree and the board are made, and the deputy runs */
        atomic_bool stopping;
        atomic_bool has_several_contexts;
        _Atomic(cl_context) first_context;
        _Atomic uint64_t next_start_ns; /* after the system has refused a thread */
        struct jet_seat_tree tree;

        struct jet_inbox inbox;
        struct jet_board board;

        alignas(64) atomic_uint owners; /* the device and the threads; the last to go frees the pool */
        atomic_uint unfinished;

        alignas(64) atomic_int deputy_called;
        atomic_bool host_seat_taken;
        atomic_bool host_scratch_is_large;

        alignas(64) atomic_bool is_watched;
        _Atomic(cl_context) relieved[JET_MAX_RELIEFS];

        alignas(64) atomic_ushort occupants[CPU_SETSIZE]; /* the seat that last ran on each CPU, plus 1 */
    } state;

    struct jet_seat seats[];
};

/* pool.c */

/* Starts a thread that owns the pool until it calls jet_pool_disown. */
bool jet_pool_start_thread(struct jet_pool *pool, const cpu_set_t *cpus, void *(*function)(void *),
                           void *argument);
void jet_pool_disown(struct jet_pool *pool);

/* threads.c */

bool jet_start_worker(struct jet_seat *seat);
bool jet_start_deputy(struct jet_pool *pool);
/* Works for `awaited`, or for everyone if that is NULL, unless the seat is taken. */
void jet_work_in_host_seat(struct jet_pool *pool, cl_event awaited);

/* work.c. Each is false if it found nothing to run, and leaves the seat looking or called. */

bool jet_run_from_inbox(struct jet_seat *seat, const struct jet_wish *wish);
bool jet_run_from_board(struct jet_seat *seat, const struct jet_wish *wish);
/* For a command that the caller took from the inbox. */
void jet_run_taken(struct jet_seat *seat, cl_event event);

/* calls.c */

void jet_call_deputy(struct jet_pool *pool);
/* Sees that a thread is on its way for each command in the inbox, as far as there are any. */
void jet_call_to_inbox(struct jet_pool *pool);
/* For the seat that has opened a job. */
void jet_call_to_job(struct jet_seat *seat, size_t units);
/* Passes a call that was in the seat's mail on to the seats below. One that `declines` finds a substitute. */
void jet_pass_call_on(struct jet_seat *seat, int mail, bool declines);
void jet_call_all_to_stop(struct jet_pool *pool);

/* relief.c */

void jet_note_context(struct jet_pool *pool, cl_context context);
/* A command waits, and every worker is busy. */
void jet_watch_for_starving(struct jet_pool *pool);

/* placement.c */

/* Where a thread that is not a worker may run. */
cpu_set_t jet_pool_cpus(const struct jet_pool *pool);
/* Where a worker starts. */
cpu_set_t jet_first_cpus(struct jet_seat *seat);
/* Before each chunk: a worker that shares its CPU with another seat moves to a free one. */
void jet_keep_apart(struct jet_seat *seat);
/* Gives a worker all of its NUMA node back when that is due. Returns the time until then, or 0. */
uint64_t jet_widen_when_due(struct jet_seat *seat);

/* A device's worker threads, and the commands that are ready for them. */
#pragma once

#include "core/event.h"
#include "support/storage.h"

#include <sched.h>

/* Memory that belongs to whichever thread holds a seat in the pool. A large one is returned after a pause. */
struct jet_scratch {
    struct jet_storage storage;
    size_t size;
};

typedef cl_int (*jet_run_fn)(cl_event event, size_t first, size_t count, struct jet_scratch *scratch);

enum {
    JET_MAX_SEATS = 1024,
};

/* A thread starts when a command first needs it. Returns NULL without memory. */
struct jet_pool *jet_pool_create(const cpu_set_t *cpus, unsigned seats, jet_run_fn run);
/* The pool is idle. One of its own threads may be the caller. */
void jet_pool_destroy(struct jet_pool *pool);

/* False if there is no memory or no thread for the command. */
bool jet_pool_submit(struct jet_pool *pool, cl_event event);
void jet_pool_help(struct jet_pool *pool, cl_event awaited);

/* How many of the root device's seats run nothing just now. It only reads, and may be out of date at once. */
unsigned jet_pool_idle_seats(void);

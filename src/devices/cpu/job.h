/*
 * A command while threads work on it. Its units are dealt into one share per seat, so that a seat sees the
 * same data from launch to launch; a thread that has done its share goes on to the others. No lock is taken.
 */
#pragma once

#include "devices/cpu/pool.h"

#include <stdalign.h>

struct jet_share {
    alignas(64) atomic_size_t next;
    size_t end;
};

struct jet_job {
    cl_event event;
    atomic_int status;
    unsigned share_count;

    /* Under the pool's lock. */
    struct jet_job *older;
    struct jet_job *newer;
    bool is_listed;
    bool has_started;
    unsigned users;

    struct jet_share shares[];
};

/* Returns NULL without memory. Free it with free(). */
struct jet_job *jet_job_allocate(unsigned seats);
void jet_job_init(struct jet_job *job, cl_event event, unsigned seats);
/* Returns when every unit has been claimed by some thread. */
void jet_job_work(struct jet_job *job, unsigned seat, jet_run_fn run, struct jet_scratch *scratch);

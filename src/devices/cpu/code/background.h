/*
 * Threads that order code while the application goes on. They start with the first job and leave when they
 * have none. Nothing waits for them, and a forked child forgets their jobs.
 */
#pragma once

#include "devices/cpu/code/program.h"

enum jet_job_rank {
    JET_JOB_AWAITED,    /* by a launch that cannot start; it goes before the others */
    JET_JOB_NEEDED,     /* a kernel is running without it */
    JET_JOB_AHEAD,      /* it begins a moment later, since the application may be about to ask for itself */
    JET_JOB_AT_LEISURE, /* one at a time, and for a compiler of low priority */
};

/* A job is called once: with `is_dropped` if it is only to undo what ordering it did. */
typedef void (*jet_background_fn)(void *subject, bool is_dropped);

/* The kernel lasts until the job has ended, and its `finished_jobs` then changes. False if there is no room.
 */
bool jet_add_background_job(struct jet_cpu_kernel *kernel, enum jet_job_rank rank, jet_background_fn run,
                            void *subject);
/* Those that have not begun. */
void jet_drop_background_jobs(void);

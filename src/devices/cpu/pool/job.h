/*
 * A command while threads share it. Its units are dealt into one share per seat, so that a seat sees the same
 * data from launch to launch. A thread that has done its share goes on to the nearest that has units left.
 *
 * Nobody joins or leaves a job: it ends when its units are done, which the seats' tree adds up. So a thread
 * may be looking at a job whose memory has gone to another command. Each use of the memory has a generation,
 * which every claim carries, and only a thread with an unreported claim may touch the command. Nothing has to
 * be cleared between uses.
 */
#pragma once

#include "devices/cpu/pool/label.h"
#include "devices/cpu/pool/seat_tree.h"

#include <stdalign.h>

/* For a branch of the seats' tree. */
struct jet_tally {
    /* A generation, and how many of a leaf's pieces are claimed, or which children have none left. */
    alignas(64) _Atomic uint64_t claimed;
    /* How many of a leaf's pieces are done, or whether one child is. It is 0 again when all are. */
    atomic_uint done;
};

struct jet_job {
    atomic_uint generation; /* odd while the job is being described */
    atomic_int status;
    _Atomic(cl_event) event;
    atomic_size_t units;
    struct jet_shared_label label;
    struct jet_job *worn_out; /* the job that this one replaced */
    struct jet_tally tallies[];
};

/* One thread's part in one generation of a job. */
struct jet_stint {
    const struct jet_seat_tree *tree;
    unsigned seat;

    struct jet_job *job;
    uint32_t generation;
    cl_event event;
    size_t units;
    unsigned piece_shift; /* a piece is one unit, unless they are too many to count in 32 bits */
    uint32_t pieces;

    unsigned leaf; /* of the share that it last claimed from */
    uint32_t share_start;
    uint32_t share_size;
    uint32_t unreported;

    /* The latest claim. */
    size_t first;
    size_t count;
    bool is_last; /* of the whole job */
};

/* `job` if it can serve again, or else a new one. It may be NULL. Returns NULL without memory. */
struct jet_job *jet_job_renew(struct jet_job *job, unsigned seats);
void jet_job_destroy(struct jet_job *job);

void jet_job_describe(struct jet_job *job, cl_event event);
/* From here on, other threads may run the command and end it. */
void jet_job_release(struct jet_job *job);

/* Sets up a stint that has its tree and seat, with a first claim. False if there is nothing to claim. */
bool jet_stint_begin(struct jet_stint *stint, struct jet_job *job, const struct jet_wish *wish);
/* After the latest claim has run. False if there is nothing left to claim. */
bool jet_stint_claim(struct jet_stint *stint);
/* True if the job is now done, and the caller must end its command. */
bool jet_stint_end(struct jet_stint *stint);

/* A pool's jobs, where threads find them without a lock. A job is open while it has units to claim. */
#pragma once

#include "devices/cpu/pool.h"
#include "devices/cpu/pool/job.h"

enum {
    JET_SLOTS_PER_ROW = 64,
};

/* Some thread is at work on every job, so there are more slots than seats. */
struct jet_board {
    alignas(64) struct jet_board_row {
        _Atomic uint64_t used;
        _Atomic uint64_t open;
    } rows[JET_MAX_SEATS / JET_SLOTS_PER_ROW + 1];

    alignas(64) unsigned seat_count;
    struct jet_job *_Atomic *jobs; /* by slot; each is made when first needed, and then kept */
};

/* False without memory. */
bool jet_board_init(struct jet_board *board, unsigned seats);
void jet_board_finish(struct jet_board *board);

/* Opens a job, which may have ended on return. Returns its slot, or -1 without memory or room. */
int jet_board_open(struct jet_board *board, cl_event event);
/* For the thread that makes the job's last claim, and then for the one that ends it. */
void jet_board_close(struct jet_board *board, int slot);
void jet_board_vacate(struct jet_board *board, int slot);

/* Begins a stint in an open job, and returns the slot; -1 if there is none. */
int jet_board_find(struct jet_board *board, struct jet_stint *stint, const struct jet_wish *wish);
unsigned jet_board_open_count(const struct jet_board *board);

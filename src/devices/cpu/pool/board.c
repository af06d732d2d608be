#include "devices/cpu/pool/board.h"

#include <stdlib.h>

static int row_count(const struct jet_board *board)
{
    return (int)board->seat_count / JET_SLOTS_PER_ROW + 1;
}

static uint64_t bit_of(int slot)
{
    return (uint64_t)1 << slot % JET_SLOTS_PER_ROW;
}

bool jet_board_init(struct jet_board *board, unsigned seats)
{
    *board = (struct jet_board){.seat_count = seats};
    board->jobs = calloc(row_count(board), JET_SLOTS_PER_ROW * sizeof *board->jobs);
    return board->jobs != NULL;
}

void jet_board_finish(struct jet_board *board)
{
    for (int slot = 0; board->jobs && slot < row_count(board) * JET_SLOTS_PER_ROW; slot++)
        jet_job_destroy(board->jobs[slot]);
    free(board->jobs);
    board->jobs = NULL;
}

static int take_slot(struct jet_board *board)
{
    for (int row = 0; row < row_count(board); row++) {
        /* A guess, which saves reading the line before writing it. */
        for (uint64_t used = 0; used != UINT64_MAX;)
            if (atomic_compare_exchange_strong(&board->rows[row].used, &used, used | (used + 1)))
                return row * JET_SLOTS_PER_ROW + __builtin_ctzll(~used);
    }
    return -1;
}

int jet_board_open(struct jet_board *board, cl_event event)
{
    int slot = take_slot(board);
    if (slot < 0)
        return -1;
    struct jet_job *job = jet_job_renew(board->jobs[slot], board->seat_count);
    if (!job) {
        jet_board_vacate(board, slot);
        return -1;
    }
    if (job != board->jobs[slot])
        board->jobs[slot] = job;
    jet_job_describe(job, event);
    /* Before the release, after which a thread that knew this slot's last job could already close it. */
    board->rows[slot / JET_SLOTS_PER_ROW].open |= bit_of(slot);
    jet_job_release(job);
    return slot;
}

void jet_board_close(struct jet_board *board, int slot)
{
    board->rows[slot / JET_SLOTS_PER_ROW].open &= ~bit_of(slot);
}

void jet_board_vacate(struct jet_board *board, int slot)
{
    board->rows[slot / JET_SLOTS_PER_ROW].used &= ~bit_of(slot);
}

int jet_board_find(struct jet_board *board, struct jet_stint *stint, const struct jet_wish *wish)
{
    for (int row = 0; row < row_count(board); row++) {
        for (uint64_t open = board->rows[row].open; open != 0; open &= open - 1) {
            int slot = row * JET_SLOTS_PER_ROW + __builtin_ctzll(open);
            if (jet_stint_begin(stint, board->jobs[slot], wish))
                return slot;
        }
    }
    return -1;
}

unsigned jet_board_open_count(const struct jet_board *board)
{
    unsigned count = 0;
    for (int row = 0; row < row_count(board); row++)
        for (uint64_t open = board->rows[row].open; open != 0; open &= open - 1)
            count++;
    return count;
}

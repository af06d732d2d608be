/* Running commands in a seat. A seat is busy whenever it may run code of the application's, or a kernel. */
#include "devices/cpu/pool/state.h"

#include "core/watcher.h"
#include "support/clock.h"

/* Others now have to answer any call that came meanwhile, and to empty the inbox. */
static void become_busy(struct jet_seat *seat, cl_event event)
{
    atomic_store_explicit(&seat->context, event->context, memory_order_relaxed);
    jet_pass_call_on(seat, atomic_exchange(&seat->mail, JET_SEAT_BUSY), true);
    jet_call_to_inbox(seat->pool);
}

static cl_int run_chunk(struct jet_seat *seat, cl_event event, size_t first, size_t count)
{
    jet_keep_apart(seat);
    return seat->pool->run(event, first, count, &seat->scratch);
}

static void finish(struct jet_seat *seat, cl_event event, cl_int status)
{
    jet_event_finish(event, status);
    seat->pool->state.unfinished--;
    seat->mail = JET_SEAT_LOOKING;
}

static void run_alone(struct jet_seat *seat, cl_event event)
{
    uint64_t start = event->id ? jet_clock_ns() : 0;
    cl_int status = run_chunk(seat, event, 0, event->units);
    if (event->id)
        jet_tell_worked(event, start);
    finish(seat, event, status);
}

static void run_stint(struct jet_seat *seat, struct jet_stint *stint, int slot)
{
    struct jet_board *board = &seat->pool->state.board;
    cl_event event = stint->event;
    uint64_t start = event->id ? jet_clock_ns() : 0;
    do {
        if (stint->is_last)
            jet_board_close(board, slot);
        cl_int status = run_chunk(seat, event, stint->first, stint->count);
        if (status != CL_COMPLETE)
            jet_add_failure(&stint->job->status, status);
    } while (jet_stint_claim(stint));
    if (event->id)
        jet_tell_worked(event, start);

    /* Before the job can end, so that the next one finds this seat free. */
    seat->mail = JET_SEAT_LOOKING;
    if (!jet_stint_end(stint))
        return;
    cl_int status = stint->job->status;
    jet_board_vacate(board, slot);
    become_busy(seat, event);
    finish(seat, event, status);
}

/* The rest of a stint is set when it begins. */
static void prepare_stint(struct jet_stint *stint, const struct jet_seat *seat)
{
    stint->tree = &seat->pool->state.tree;
    stint->seat = seat->index;
}

static bool is_same(const struct jet_label *label, const void *subject)
{
    const struct jet_label *other = subject;
    return label->queue == other->queue && label->sequence == other->sequence;
}

void jet_run_taken(struct jet_seat *seat, cl_event event)
{
    struct jet_board *board = &seat->pool->state.board;
    size_t units = event->units;
    struct jet_label label = jet_label_of(event);
    become_busy(seat, event);
    jet_event_start(event);
    int slot = units > 1 ? jet_board_open(board, event) : -1;
    if (slot < 0) {
        run_alone(seat, event);
        return;
    }

    jet_call_to_job(seat, units);
    struct jet_stint stint;
    prepare_stint(&stint, seat);
    /* If the others have been quick, the slot holds another command by now. */
    if (jet_stint_begin(&stint, board->jobs[slot], &(struct jet_wish){is_same, &label, 0}))
        run_stint(seat, &stint, slot);
    else
        seat->mail = JET_SEAT_LOOKING;
}

bool jet_run_from_inbox(struct jet_seat *seat, const struct jet_wish *wish)
{
    cl_event event = jet_inbox_take(&seat->pool->state.inbox, wish);
    if (event)
        jet_run_taken(seat, event);
    return event != NULL;
}

bool jet_run_from_board(struct jet_seat *seat, const struct jet_wish *wish)
{
    struct jet_stint stint;
    prepare_stint(&stint, seat);
    int slot = jet_board_find(&seat->pool->state.board, &stint, wish);
    if (slot < 0)
        return false;
    become_busy(seat, stint.event);
    run_stint(seat, &stint, slot);
    return true;
}

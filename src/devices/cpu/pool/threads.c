/* The lives of the threads that hold seats: workers, waiting host threads and the deputy. */
#include "devices/cpu/pool/state.h"

#include "support/clock.h"
#include "support/futex.h"

enum {
    SPIN_NS = 60000,
    SPINS_PER_CLOCK = 32,
    DEPUTY_DELAY_NS = 150000,
    /* How long to do without a thread that the system has refused. */
    START_RETRY_NS = 100000000,
    HOST_SEARCH_DEPTH = 16,
    /* A larger scratch is returned once its seat has been idle for this long. */
    KEPT_SCRATCH_SIZE = 512 << 10,
    SCRATCH_PATIENCE_NS = 500000000,
};

struct spin {
    unsigned count;
    uint64_t deadline;
};

/* False when it is time to sleep. A crowded pool's spinning would take the CPU from a seat that has work. */
static bool spin_once(const struct jet_pool *pool, struct spin *spin)
{
    jet_spin_pause();
    if (++spin->count % SPINS_PER_CLOCK != 0)
        return true;
    uint64_t now = jet_clock_ns();
    if (spin->deadline == 0)
        spin->deadline = now + SPIN_NS;
    return now < spin->deadline && !pool->is_crowded;
}

static bool has_large_scratch(const struct jet_seat *seat)
{
    return seat->scratch.size > KEPT_SCRATCH_SIZE;
}

static void return_scratch(struct jet_seat *seat)
{
    jet_storage_return(&seat->scratch.storage);
    seat->scratch.size = 0;
}

/* True if the word kept its value for all of the time that a large scratch is kept. */
static bool stays_idle(atomic_int *word, int idle)
{
    uint64_t start = jet_clock_ns();
    jet_futex_wait_for(word, idle, SCRATCH_PATIENCE_NS);
    return *word == idle && jet_clock_ns() - start >= SCRATCH_PATIENCE_NS;
}

static void wait_for_call(struct jet_seat *seat)
{
    jet_widen_when_due(seat);
    for (struct spin spin = {0}; seat->mail == JET_SEAT_LOOKING;)
        if (!spin_once(seat->pool, &spin))
            atomic_compare_exchange_strong(&seat->mail, &(int){JET_SEAT_LOOKING}, JET_SEAT_ASLEEP);
    while (seat->mail == JET_SEAT_ASLEEP) {
        uint64_t due_ns = jet_widen_when_due(seat);
        if (due_ns)
            jet_futex_wait_for(&seat->mail, JET_SEAT_ASLEEP, due_ns);
        else if (!has_large_scratch(seat))
            jet_futex_wait(&seat->mail, JET_SEAT_ASLEEP);
        else if (stays_idle(&seat->mail, JET_SEAT_ASLEEP))
            return_scratch(seat);
    }
}

static void *worker_main(void *argument)
{
    struct jet_seat *seat = argument;
    for (;;) {
        int mail = seat->mail;
        if (mail >= JET_SEAT_CALLED) {
            mail = atomic_exchange(&seat->mail, JET_SEAT_LOOKING);
            jet_pass_call_on(seat, mail, false);
        }
        if (seat->pool->state.stopping)
            break;
        /* Unless it was called to a job, a new command comes first, so that commands run side by side. */
        bool has_run = (mail > JET_SEAT_CALLED && jet_run_from_board(seat, NULL)) ||
                       jet_run_from_inbox(seat, NULL) || jet_run_from_board(seat, NULL);
        if (!has_run)
            wait_for_call(seat);
    }
    jet_pool_disown(seat->pool);
    return NULL;
}

bool jet_start_worker(struct jet_seat *seat)
{
    struct jet_pool_state *state = &seat->pool->state;
    if (jet_clock_ns() < state->next_start_ns)
        return false;
    cpu_set_t cpus = jet_first_cpus(seat);
    if (jet_pool_start_thread(seat->pool, &cpus, worker_main, seat))
        return true;
    state->next_start_ns = jet_clock_ns() + START_RETRY_NS;
    return false;
}

/* A host thread takes only what it waits for anyway. */
static bool is_needed(const struct jet_label *label, const void *subject)
{
    const struct _cl_event *awaited = subject;
    return label->queue == awaited->queue && label->sequence <= awaited->sequence &&
           (label->sequence >= awaited->needs_from || awaited->is_awaited_with_all);
}

static bool has_work(const struct jet_pool_state *state)
{
    return jet_inbox_size(&state->inbox) > 0 || jet_board_open_count(&state->board) > 0;
}

void jet_work_in_host_seat(struct jet_pool *pool, cl_event awaited)
{
    struct jet_pool_state *state = &pool->state;
    if (atomic_exchange(&state->host_seat_taken, true))
        return;
    struct jet_seat *seat = &pool->seats[JET_HOST_SEAT];
    atomic_store_explicit(&seat->mail, JET_SEAT_LOOKING, memory_order_relaxed);
    const struct jet_wish *wish = awaited ? &(struct jet_wish){is_needed, awaited, HOST_SEARCH_DEPTH} : NULL;
    /* The deputy must not keep the seat from a host thread that is about to enqueue and wait. */
    for (struct spin spin = {0}; awaited ? !jet_event_has_ended(awaited) : state->unfinished > 0;) {
        if (jet_run_from_inbox(seat, wish) || jet_run_from_board(seat, wish))
            spin = (struct spin){0};
        else if (!spin_once(pool, &spin))
            break;
    }
    atomic_store_explicit(&seat->mail, JET_SEAT_EMPTY, memory_order_relaxed);
    bool has_grown = has_large_scratch(seat) && !atomic_exchange(&state->host_scratch_is_large, true);
    state->host_seat_taken = false;
    if (has_work(state))
        jet_call_deputy(pool);
    if (has_grown && !atomic_exchange(&state->deputy_called, 1))
        jet_futex_wake(&state->deputy_called, 1);
}

/* Host threads come and go, so the deputy looks after their seat's scratch. */
static void wait_as_deputy(struct jet_pool *pool)
{
    struct jet_pool_state *state = &pool->state;
    if (!state->host_scratch_is_large) {
        jet_futex_wait(&state->deputy_called, 0);
    } else if (stays_idle(&state->deputy_called, 0) && !atomic_exchange(&state->host_seat_taken, true)) {
        return_scratch(&pool->seats[JET_HOST_SEAT]);
        state->host_scratch_is_large = false;
        state->host_seat_taken = false;
    }
}

static void *deputy_main(void *argument)
{
    struct jet_pool *pool = argument;
    struct jet_pool_state *state = &pool->state;
    while (!state->stopping) {
        wait_as_deputy(pool);
        nanosleep(&(struct timespec){.tv_nsec = DEPUTY_DELAY_NS}, NULL);
        state->deputy_called = 0;
        if (has_work(state))
            jet_work_in_host_seat(pool, NULL);
    }
    jet_pool_disown(pool);
    return NULL;
}

bool jet_start_deputy(struct jet_pool *pool)
{
    cpu_set_t cpus = jet_pool_cpus(pool);
    return jet_pool_start_thread(pool, &cpus, deputy_main, pool);
}

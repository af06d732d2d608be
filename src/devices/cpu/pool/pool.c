/* A pool's life, and the way in for commands. state.h gives the whole picture. */
#include "devices/cpu/pool/state.h"

#include "devices/cpu/worker_thread.h"
#include "support/arith.h"
#include "support/lock.h"
#include "support/thread.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Stacks count against limits on address space. The smallest still has room for any kernel's frame. */
    STACK_BUDGET_MIB = 512,
    SMALLEST_STACK_MIB = 3,
};

static void forget_threads(void);

/* Guards the list, which has the root device's pool last, and the start of each pool. */
static struct jet_lock pools_lock = {.in_child = forget_threads};
static struct jet_pool *pools;

static void reset_state(struct jet_pool *pool)
{
    memset(&pool->state, 0, sizeof pool->state);
    jet_inbox_init(&pool->state.inbox);
    atomic_init(&pool->state.owners, 1);
    for (unsigned i = 0; i < pool->seat_count; i++)
        pool->seats[i] = (struct jet_seat){.pool = pool, .index = i};
}

/* The child has none of the threads. What they were doing stays the parent's, and may be half-changed. */
static void forget_threads(void)
{
    for (struct jet_pool *pool = pools; pool; pool = pool->next_pool)
        reset_state(pool);
}

struct jet_pool *jet_pool_create(const cpu_set_t *cpus, unsigned seats, jet_run_fn run)
{
    struct jet_pool *pool =
        aligned_alloc(alignof(struct jet_pool), sizeof *pool + seats * sizeof *pool->seats);
    if (!pool)
        return NULL;
    pool->cpus = *cpus;
    pool->seat_count = seats;
    pool->is_crowded = seats > (unsigned)CPU_COUNT(cpus);
    pool->run = run;
    reset_state(pool);

    jet_lock(&pools_lock);
    pool->next_pool = pools;
    pools = pool;
    jet_unlock(&pools_lock);
    return pool;
}

static void free_tables(struct jet_pool_state *state)
{
    jet_board_finish(&state->board);
    jet_seat_tree_finish(&state->tree);
}

void jet_pool_disown(struct jet_pool *pool)
{
    if (atomic_fetch_sub(&pool->state.owners, 1) != 1)
        return;
    free_tables(&pool->state);
    for (unsigned i = 0; i < pool->seat_count; i++)
        jet_storage_return(&pool->seats[i].scratch.storage);
    free(pool);
}

void jet_pool_destroy(struct jet_pool *pool)
{
    jet_lock(&pools_lock);
    struct jet_pool **link = &pools;
    while (*link != pool)
        link = &(*link)->next_pool;
    *link = pool->next_pool;
    jet_unlock(&pools_lock);

    jet_call_all_to_stop(pool);
    jet_pool_disown(pool);
}

bool jet_pool_start_thread(struct jet_pool *pool, const cpu_set_t *cpus, void *(*function)(void *),
                           void *argument)
{
    size_t stack_size = jet_min(jet_max(STACK_BUDGET_MIB / pool->seat_count, SMALLEST_STACK_MIB) << 20,
                                JET_THREAD_STACK_SIZE);
    pool->state.owners++;
    if (jet_start_thread_with_stack(stack_size, "jetcl-worker", cpus, function, argument))
        return true;
    pool->state.owners--;
    return false;
}

/* The deputy is the one thread that must start, since it can do all the work if the system allows no more. */
static bool start(struct jet_pool *pool)
{
    struct jet_pool_state *state = &pool->state;
    /* It reads files, where the host could cancel the thread with the lock held. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    jet_lock(&pools_lock);
    bool has_started =
        state->has_started || (jet_seat_tree_init(&state->tree, &pool->cpus, pool->seat_count) &&
                               jet_board_init(&state->board, pool->seat_count) && jet_start_deputy(pool));
    if (!has_started)
        free_tables(state);
    state->has_started = has_started;
    jet_unlock(&pools_lock);
    pthread_setcancelstate(cancel_state, NULL);
    return has_started;
}

bool jet_pool_submit(struct jet_pool *pool, cl_event event)
{
    struct jet_pool_state *state = &pool->state;
    if (!state->has_started && !start(pool))
        return false;
    jet_note_context(pool, event->context);
    /* Once the command is in the inbox, it may end and take the device with it. */
    state->owners++;
    state->unfinished++;
    jet_inbox_add(&state->inbox, event);
    jet_call_to_inbox(pool);
    jet_pool_disown(pool);
    return true;
}

void jet_pool_help(struct jet_pool *pool, cl_event awaited)
{
    if (pool->state.has_started && jet_thread_has_deep_stack())
        jet_work_in_host_seat(pool, awaited);
}

unsigned jet_pool_idle_seats(void)
{
    unsigned root_seats = 0, busy = 0;
    jet_lock(&pools_lock);
    for (const struct jet_pool *pool = pools; pool; pool = pool->next_pool) {
        root_seats = pool->seat_count;
        for (unsigned i = 0; i < pool->seat_count; i++)
            busy += pool->seats[i].mail == JET_SEAT_BUSY;
    }
    jet_unlock(&pools_lock);
    return root_seats - jet_min(busy, root_seats);
}

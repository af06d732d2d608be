/*
 * A kernel that never ends keeps its seats. So when the inbox stands still, a context that has a command
 * there and no seat gets a relief: a thread beyond the compute units, for as long as no seat is free.
 *
 * One thread at a time watches the inbox, and becomes the relief. A process with one context has neither.
 */
#include "devices/cpu/pool/state.h"

#include "support/clock.h"

enum {
    PATIENCE_NS = 20000000,
    POLL_NS = 200000,
};

struct search {
    struct jet_pool *pool;
    cl_context *served; /* the latest that was found to have a thread */
};

void jet_note_context(struct jet_pool *pool, cl_context context)
{
    struct jet_pool_state *state = &pool->state;
    cl_context first = state->first_context;
    if (!first && atomic_compare_exchange_strong(&state->first_context, &first, context))
        return;
    if (first != context && !state->has_several_contexts)
        state->has_several_contexts = true;
}

static _Atomic(cl_context) *find_relief(struct jet_pool *pool, cl_context context)
{
    for (unsigned i = 0; i < JET_MAX_RELIEFS; i++)
        if (pool->state.relieved[i] == context)
            return &pool->state.relieved[i];
    return NULL;
}

static bool has_thread(struct jet_pool *pool, cl_context context)
{
    for (unsigned i = 0; i < pool->seat_count; i++)
        if (pool->seats[i].mail == JET_SEAT_BUSY && pool->seats[i].context == context)
            return true;
    return find_relief(pool, context) != NULL;
}

static bool starves(const struct jet_label *label, const void *subject)
{
    const struct search *search = subject;
    if (label->context != *search->served && !has_thread(search->pool, label->context))
        return true;
    *search->served = label->context;
    return false;
}

static bool belongs_to(const struct jet_label *label, const void *context)
{
    return label->context == context;
}

/* A worker's seat that is empty while commands wait could get no thread. */
static bool has_free_seat(const struct jet_pool *pool)
{
    for (unsigned i = 0; i < pool->seat_count; i++) {
        int mail = pool->seats[i].mail;
        if (mail != JET_SEAT_BUSY && (mail != JET_SEAT_EMPTY || i == JET_HOST_SEAT))
            return true;
    }
    return false;
}

static void pause_for(long nanoseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = nanoseconds}, NULL);
}

/* NULL once the inbox is empty. */
static cl_event wait_for_starving(struct jet_pool *pool)
{
    struct jet_inbox *inbox = &pool->state.inbox;
    while (jet_inbox_size(inbox) > 0) {
        uint64_t progress = jet_inbox_progress(inbox);
        pause_for(PATIENCE_NS);
        if (jet_inbox_progress(inbox) != progress || !find_relief(pool, NULL))
            continue;
        struct search search = {pool, &(cl_context){NULL}};
        cl_event event = jet_inbox_take(inbox, &(struct jet_wish){starves, &search, SIZE_MAX});
        if (event)
            return event;
    }
    return NULL;
}

static void relieve(struct jet_pool *pool, cl_event event)
{
    struct jet_seat seat = {.pool = pool, .index = JET_HOST_SEAT, .is_relief = true};
    struct jet_wish wish = {belongs_to, event->context, SIZE_MAX};
    jet_run_taken(&seat, event);
    for (long idle_ns = 0; idle_ns < PATIENCE_NS && !has_free_seat(pool);) {
        idle_ns = jet_run_from_inbox(&seat, &wish) ? 0 : idle_ns + POLL_NS;
        if (idle_ns > 0)
            pause_for(POLL_NS);
    }
    jet_storage_return(&seat.scratch.storage);
}

static void *watcher_main(void *argument)
{
    struct jet_pool *pool = argument;
    /* Most commands that find the workers busy are soon taken. Staying saves starting a thread for each. */
    pause_for(PATIENCE_NS);
    cl_event event = wait_for_starving(pool);
    _Atomic(cl_context) *place = event ? find_relief(pool, NULL) : NULL;
    if (place)
        *place = event->context;
    pool->state.is_watched = false;
    if (event) {
        relieve(pool, event);
        *place = NULL;
    }
    jet_call_to_inbox(pool);
    jet_pool_disown(pool);
    return NULL;
}

void jet_watch_for_starving(struct jet_pool *pool)
{
    struct jet_pool_state *state = &pool->state;
    if (!state->has_several_contexts || state->is_watched || atomic_exchange(&state->is_watched, true))
        return;
    cpu_set_t cpus = jet_pool_cpus(pool);
    if (!jet_pool_start_thread(pool, &cpus, watcher_main, pool))
        state->is_watched = false;
}

/*
 * A pool has one seat per compute unit, and a thread must hold a seat to run commands. Every seat but the
 * last has its own worker. The last is for a host thread that waits, since that saves waking anyone and being
 * woken. If no host thread comes within a moment, a deputy thread takes that seat.
 */
#include "devices/cpu/pool.h"

#include "core/watcher.h"
#include "devices/cpu/job.h"
#include "devices/cpu/worker_thread.h"
#include "support/arith.h"
#include "support/clock.h"
#include "support/futex.h"
#include "support/thread.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    SPIN_NS = 60000,
    DEPUTY_DELAY_NS = 150000,
    /* How far down the list a thread looks for a job that suits it. */
    SEARCH_DEPTH = 16,
};

struct seat {
    struct jet_pool *pool;
    struct jet_scratch scratch;
};

struct jet_pool {
    cpu_set_t cpus;
    unsigned seat_count;
    jet_run_fn run;
    struct jet_pool *next_pool; /* under pools_lock */

    struct state {
        /* Guards the lists and `thread_count`. Nothing is called under it but the allocator and thread
         * creation. */
        alignas(64) pthread_mutex_t lock;
        struct jet_job *oldest;
        struct jet_job *newest;
        struct jet_job *spare;
        unsigned thread_count;
        atomic_uint owners; /* the device and the threads; the last to go frees the pool */
        atomic_uint unfinished;

        alignas(64) atomic_uint listed;
        atomic_bool stopping;

        alignas(64) atomic_int wake_count;
        atomic_uint sleepers;
        atomic_int deputy_called;
        atomic_bool last_seat_taken;
    } state;

    struct seat seats[];
};

static pthread_mutex_t pools_lock = PTHREAD_MUTEX_INITIALIZER;
static struct jet_pool *pools;

static void reset_state(struct jet_pool *pool)
{
    pool->state = (struct state){.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .owners = 1};
}

static void lock_pools(void)
{
    pthread_mutex_lock(&pools_lock);
}

static void unlock_pools(void)
{
    pthread_mutex_unlock(&pools_lock);
}

/* The child has none of the threads. What they were doing stays the parent's, and may be half-changed. */
static void forget_threads(void)
{
    for (struct jet_pool *pool = pools; pool; pool = pool->next_pool) {
        reset_state(pool);
        for (unsigned i = 0; i < pool->seat_count; i++)
            pool->seats[i].scratch = (struct jet_scratch){0};
    }
    unlock_pools();
}

static void watch_forks(void)
{
    pthread_atfork(lock_pools, unlock_pools, forget_threads);
}

struct jet_pool *jet_pool_create(const cpu_set_t *cpus, unsigned seats, jet_run_fn run)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);

    size_t size = sizeof(struct jet_pool) + seats * sizeof(struct seat);
    struct jet_pool *pool =
        aligned_alloc(alignof(struct jet_pool), jet_round_up(size, alignof(struct jet_pool)));
    if (!pool)
        return NULL;
    *pool = (struct jet_pool){.cpus = *cpus, .seat_count = seats, .run = run};
    reset_state(pool);
    for (unsigned i = 0; i < seats; i++)
        pool->seats[i] = (struct seat){.pool = pool};

    lock_pools();
    pool->next_pool = pools;
    pools = pool;
    unlock_pools();
    return pool;
}

static void disown(struct jet_pool *pool)
{
    if (atomic_fetch_sub(&pool->state.owners, 1) != 1)
        return;
    while (pool->state.spare) {
        struct jet_job *job = pool->state.spare;
        pool->state.spare = job->older;
        free(job);
    }
    for (unsigned i = 0; i < pool->seat_count; i++)
        jet_storage_free(&pool->seats[i].scratch.storage);
    free(pool);
}

static void call_deputy(struct state *state)
{
    if (!atomic_load(&state->deputy_called) && !atomic_exchange(&state->deputy_called, 1))
        jet_futex_wake(&state->deputy_called, 1);
}

void jet_pool_destroy(struct jet_pool *pool)
{
    lock_pools();
    struct jet_pool **link = &pools;
    while (*link != pool)
        link = &(*link)->next_pool;
    *link = pool->next_pool;
    unlock_pools();

    atomic_store(&pool->state.stopping, true);
    atomic_fetch_add(&pool->state.wake_count, 1);
    jet_futex_wake(&pool->state.wake_count, INT_MAX);
    call_deputy(&pool->state);
    disown(pool);
}

static void unlist(struct state *state, struct jet_job *job)
{
    if (!job->is_listed)
        return;
    job->is_listed = false;
    *(job->older ? &job->older->newer : &state->oldest) = job->newer;
    *(job->newer ? &job->newer->older : &state->newest) = job->older;
    atomic_fetch_sub(&state->listed, 1);
}

/* A job that nobody works on comes first, so that independent commands run side by side. A host thread takes
 * only what may stand before the command it awaits. */
static struct jet_job *choose_job(struct state *state, cl_event awaited)
{
    struct jet_job *chosen = NULL;
    struct jet_job *job = state->oldest;
    for (unsigned depth = 0; job && depth < SEARCH_DEPTH; depth++, job = job->newer) {
        if (awaited && (job->event->queue != awaited->queue || job->event->sequence > awaited->sequence))
            continue;
        if (!job->has_started)
            return job;
        if (!chosen)
            chosen = job;
    }
    return chosen;
}

/* False if there was no job to join. */
static bool join_job(struct jet_pool *pool, unsigned seat, cl_event awaited)
{
    struct state *state = &pool->state;
    if (!atomic_load_explicit(&state->listed, memory_order_relaxed))
        return false;

    pthread_mutex_lock(&state->lock);
    struct jet_job *job = choose_job(state, awaited);
    bool starts = job && !job->has_started;
    if (job) {
        job->has_started = true;
        if (++job->users == job->share_count)
            unlist(state, job);
    }
    pthread_mutex_unlock(&state->lock);
    if (!job)
        return false;

    cl_event event = job->event;
    if (starts)
        jet_event_start(event);
    uint64_t start = event->id ? jet_clock_ns() : 0;
    jet_job_work(job, seat, pool->run, &pool->seats[seat].scratch);
    if (event->id)
        jet_tell_worked(event, start);

    pthread_mutex_lock(&state->lock);
    unlist(state, job);
    bool ends = --job->users == 0;
    cl_int status = atomic_load(&job->status);
    if (ends) {
        job->older = state->spare;
        state->spare = job;
    }
    pthread_mutex_unlock(&state->lock);
    if (ends) {
        jet_event_finish(event, status);
        atomic_fetch_sub(&state->unfinished, 1);
    }
    return true;
}

static bool work_may_come(struct state *state, unsigned seat, unsigned last_seat, cl_event awaited)
{
    if (awaited && jet_event_has_ended(awaited))
        return false;
    /* The deputy must not keep the last seat from a host thread that is about to enqueue and wait. */
    return awaited || seat != last_seat || atomic_load_explicit(&state->unfinished, memory_order_relaxed) > 0;
}

/* Runs jobs until none has come for a while. */
static void work(struct jet_pool *pool, unsigned seat, cl_event awaited)
{
    uint64_t deadline = 0;
    for (unsigned spins = 1; work_may_come(&pool->state, seat, pool->seat_count - 1, awaited); spins++) {
        if (join_job(pool, seat, awaited)) {
            deadline = 0;
            continue;
        }
        jet_spin_pause();
        if (spins % 32 != 0)
            continue;
        uint64_t now = jet_clock_ns();
        if (deadline == 0)
            deadline = now + SPIN_NS;
        else if (now > deadline)
            return;
    }
}

static void *worker_main(void *argument)
{
    struct seat *seat = argument;
    struct jet_pool *pool = seat->pool;
    struct state *state = &pool->state;
    while (!atomic_load(&state->stopping)) {
        work(pool, (unsigned)(seat - pool->seats), NULL);
        int wake_count = atomic_load(&state->wake_count);
        atomic_fetch_add(&state->sleepers, 1);
        if (!atomic_load(&state->listed) && !atomic_load(&state->stopping))
            jet_futex_wait(&state->wake_count, wake_count);
        atomic_fetch_sub(&state->sleepers, 1);
    }
    disown(pool);
    return NULL;
}

static void work_in_last_seat(struct jet_pool *pool, cl_event awaited)
{
    struct state *state = &pool->state;
    if (atomic_exchange(&state->last_seat_taken, true))
        return;
    work(pool, pool->seat_count - 1, awaited);
    atomic_store(&state->last_seat_taken, false);
    if (atomic_load(&state->listed))
        call_deputy(state);
}

static void *deputy_main(void *argument)
{
    struct jet_pool *pool = ((struct seat *)argument)->pool;
    struct state *state = &pool->state;
    while (!atomic_load(&state->stopping)) {
        jet_futex_wait(&state->deputy_called, 0);
        nanosleep(&(struct timespec){.tv_nsec = DEPUTY_DELAY_NS}, NULL);
        atomic_store(&state->deputy_called, 0);
        if (atomic_load(&state->listed))
            work_in_last_seat(pool, NULL);
    }
    disown(pool);
    return NULL;
}

void jet_pool_help(struct jet_pool *pool, cl_event awaited)
{
    if (jet_thread_has_deep_stack())
        work_in_last_seat(pool, awaited);
}

/* Under the lock. The deputy starts first, since it can do all the work if the system allows no more. */
static void start_threads(struct jet_pool *pool)
{
    struct state *state = &pool->state;
    while (state->thread_count < pool->seat_count) {
        struct seat *seat = &pool->seats[pool->seat_count - 1 - state->thread_count];
        atomic_fetch_add(&state->owners, 1);
        if (!jet_start_thread("jetcl-worker", &pool->cpus,
                              state->thread_count == 0 ? deputy_main : worker_main, seat)) {
            atomic_fetch_sub(&state->owners, 1);
            return;
        }
        state->thread_count++;
    }
}

/* Under the lock. */
static bool list_job(struct jet_pool *pool, cl_event event)
{
    struct state *state = &pool->state;
    if (state->thread_count == 0)
        start_threads(pool);
    if (state->thread_count == 0)
        return false;

    struct jet_job *job = state->spare ? state->spare : jet_job_allocate(pool->seat_count);
    if (!job)
        return false;
    if (state->spare)
        state->spare = job->older;
    jet_job_init(job, event, pool->seat_count);
    job->is_listed = true;
    job->older = state->newest;
    *(job->older ? &job->older->newer : &state->oldest) = job;
    state->newest = job;
    atomic_fetch_add(&state->unfinished, 1);
    atomic_fetch_add(&state->listed, 1);
    return true;
}

bool jet_pool_submit(struct jet_pool *pool, cl_event event)
{
    struct state *state = &pool->state;
    int helpers = (int)jet_min(event->units, pool->seat_count);
    /* Once the job is listed, it may end and take the device with it. */
    atomic_fetch_add(&state->owners, 1);
    pthread_mutex_lock(&state->lock);
    bool listed = list_job(pool, event);
    pthread_mutex_unlock(&state->lock);

    if (listed) {
        if (atomic_load(&state->sleepers)) {
            atomic_fetch_add(&state->wake_count, 1);
            jet_futex_wake(&state->wake_count, helpers);
        }
        if (!atomic_load(&state->last_seat_taken))
            call_deputy(state);
    }
    disown(pool);
    return listed;
}

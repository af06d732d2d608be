/*
 * One thread runs the callbacks in turn. While others wait behind a running one, a second thread watches, and
 * goes on with them if that one is stuck: it may be waiting for them.
 */
#include "core/callbacks.h"

#include "support/lock.h"
#include "support/thread.h"

#include <limits.h>
#include <stdint.h>

enum {
    /* Time is counted in ticks, so that a process that was stopped for long has lost only one. */
    TICK_NS = 5000000,
    STUCK_TICKS = 10,
    LINGER_TICKS = 2,
    WAIT_TICKS = 40,
    MAX_IDLE_THREADS = 2,
};

static void forget_parents_callbacks(void);

static struct jet_lock lock = {.in_child = forget_parents_callbacks};
static struct jet_condition work_came, one_finished;

static struct state {
    STAILQ_HEAD(, jet_callback) line;
    _Atomic uint64_t posted;
    uint64_t started;
    _Atomic uint64_t finished;
    uint64_t holder; /* the number of the running callback that the line waits for, or 0 */
    unsigned threads;
    unsigned idle_threads;
    unsigned waiters;
    bool is_watched;
} state = {.line = STAILQ_HEAD_INITIALIZER(state.line)};

static _Thread_local struct {
    uint64_t last_posted;
    bool runs_callbacks;
} self;

static void forget_parents_callbacks(void)
{
    uint64_t posted = state.posted;
    state = (struct state){.posted = posted, .started = posted, .finished = posted};
    STAILQ_INIT(&state.line);
}

static void *serve(void *unused);

/* Under the lock. */
static void call_thread(void)
{
    if (STAILQ_EMPTY(&state.line) || (state.holder && state.is_watched))
        return;
    if (state.idle_threads > 0) {
        jet_condition_wake(&work_came, 1);
    } else if (jet_start_thread("jetcl-callback", NULL, serve, NULL)) {
        state.threads++;
        state.idle_threads++;
    }
}

/* Under the lock, which it lets go of meanwhile. False if the callback forked, and this is the child. */
static bool run_first(void)
{
    struct jet_callback *callback = STAILQ_FIRST(&state.line);
    STAILQ_REMOVE_HEAD(&state.line, in_line);
    uint64_t number = state.holder = ++state.started;
    int generation = jet_fork_generation();
    call_thread();
    jet_unlock(&lock);

    self.runs_callbacks = true;
    callback->run(callback);
    self.runs_callbacks = false;

    jet_lock(&lock);
    if (generation != jet_fork_generation())
        return false;
    if (state.holder == number)
        state.holder = 0;
    state.finished++;
    if (state.waiters > 0)
        jet_condition_wake(&one_finished, INT_MAX);
    return true;
}

/* Under the lock. */
static void watch_holder(void)
{
    uint64_t watched = state.holder;
    state.is_watched = true;
    for (int tick = 0; tick < STUCK_TICKS && state.holder == watched; tick++)
        jet_condition_wait_for(&(struct jet_condition){0}, &lock, TICK_NS);
    state.is_watched = false;
    if (state.holder == watched)
        state.holder = 0;
}

static void *serve(void *unused)
{
    jet_lock(&lock);
    for (;;) {
        bool has_work = !STAILQ_EMPTY(&state.line);
        if (has_work && !state.holder) {
            state.idle_threads--;
            if (!run_first())
                break;
            state.idle_threads++;
        } else if (has_work && !state.is_watched) {
            watch_holder();
        } else if (state.idle_threads <= MAX_IDLE_THREADS) {
            jet_condition_wait(&work_came, &lock);
        } else {
            state.idle_threads--;
            state.threads--;
            break;
        }
    }
    jet_unlock(&lock);
    return unused;
}

void jet_callback_post(struct jet_callback *callback)
{
    jet_lock(&lock);
    STAILQ_INSERT_TAIL(&state.line, callback, in_line);
    self.last_posted = ++state.posted;
    call_thread();
    while (state.threads == 0 && !state.holder && !STAILQ_EMPTY(&state.line))
        run_first();
    jet_unlock(&lock);
}

/* An application whose callbacks have blocked once is not held up for them again. */
static void wait_for_own(int ticks, bool *has_blocked)
{
    if (state.finished >= self.last_posted || self.runs_callbacks)
        return;
    jet_lock(&lock);
    state.waiters++;
    while (state.finished < self.last_posted && !*has_blocked)
        if (!jet_condition_wait_for(&one_finished, &lock, TICK_NS) && --ticks == 0)
            *has_blocked = true;
    state.waiters--;
    jet_unlock(&lock);
}

void jet_callback_post_and_wait(struct jet_callback *callback)
{
    static bool has_blocked;
    if (self.runs_callbacks) {
        callback->run(callback);
        return;
    }
    jet_callback_post(callback);
    wait_for_own(WAIT_TICKS, &has_blocked);
}

void jet_callbacks_linger(void)
{
    static bool has_blocked;
    if (state.finished != state.posted)
        wait_for_own(LINGER_TICKS, &has_blocked);
}

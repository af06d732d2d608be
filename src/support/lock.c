#include "support/lock.h"

#include "support/futex.h"

#include <errno.h>
#include <time.h>

enum {
    /* A lock's word is 0, or the generation in which it was taken, with this bit if threads may wait. */
    CONTENDED = 1,
    GENERATION_STEP = 2,
    FORK_PATIENCE_NS = 5000000,
};

static int generation = GENERATION_STEP;
static atomic_int list_word;
static LIST_HEAD(, jet_lock) all_locks;

int jet_fork_generation(void)
{
    return generation;
}

static bool is_held(int word)
{
    return (word & ~CONTENDED) == generation;
}

/* False if `patience` ran out. It may be NULL, for no end to it. */
static bool sleep_on(atomic_int *word, int expected, const struct timespec *patience)
{
    return syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, patience, NULL, 0) == 0 ||
           errno != ETIMEDOUT;
}

static bool take_word(atomic_int *word, const struct timespec *patience)
{
    if (atomic_compare_exchange_strong_explicit(word, &(int){0}, generation, memory_order_acquire,
                                                memory_order_relaxed))
        return true;
    int held = generation | CONTENDED;
    while (is_held(atomic_exchange_explicit(word, held, memory_order_acquire)))
        if (!sleep_on(word, held, patience))
            return false;
    return true;
}

static void free_word(atomic_int *word)
{
    if (atomic_exchange_explicit(word, 0, memory_order_release) & CONTENDED)
        jet_futex_wake(word, 1);
}

__attribute__((cold)) static void enlist(struct jet_lock *lock)
{
    take_word(&list_word, NULL);
    if (!lock->is_listed)
        LIST_INSERT_HEAD(&all_locks, lock, among_all);
    lock->is_listed = true;
    free_word(&list_word);
}

void jet_lock(struct jet_lock *lock)
{
    if (!atomic_load_explicit(&lock->is_listed, memory_order_acquire))
        enlist(lock);
    take_word(&lock->word, NULL);
}

void jet_unlock(struct jet_lock *lock)
{
    free_word(&lock->word);
}

void jet_lock_finish(struct jet_lock *lock)
{
    if (!lock->is_listed)
        return;
    take_word(&list_word, NULL);
    LIST_REMOVE(lock, among_all);
    free_word(&list_word);
}

void jet_condition_wait(struct jet_condition *condition, struct jet_lock *lock)
{
    int changes = atomic_load(&condition->changes);
    jet_unlock(lock);
    jet_futex_wait(&condition->changes, changes);
    jet_lock(lock);
}

bool jet_condition_wait_for(struct jet_condition *condition, struct jet_lock *lock, long nanoseconds)
{
    int changes = atomic_load(&condition->changes);
    jet_unlock(lock);
    bool in_time = sleep_on(&condition->changes, changes, &(struct timespec){.tv_nsec = nanoseconds});
    jet_lock(lock);
    return in_time;
}

void jet_condition_wake(struct jet_condition *condition, int count)
{
    atomic_fetch_add(&condition->changes, 1);
    jet_futex_wake(&condition->changes, count);
}

static void become_holder(struct jet_long_lock *lock)
{
    atomic_store_explicit(&lock->holder, pthread_self(), memory_order_relaxed);
    atomic_store_explicit(&lock->holder_generation, generation, memory_order_release);
    lock->depth = 1;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &lock->cancel_state);
}

void jet_long_lock(struct jet_long_lock *lock)
{
    if (lock->holder_generation == generation && pthread_equal(lock->holder, pthread_self())) {
        lock->depth++;
        return;
    }
    take_word(&lock->word, NULL);
    become_holder(lock);
}

bool jet_long_try_lock(struct jet_long_lock *lock)
{
    int word = lock->word;
    if (is_held(word) || !atomic_compare_exchange_strong(&lock->word, &word, generation))
        return false;
    become_holder(lock);
    return true;
}

void jet_long_unlock(struct jet_long_lock *lock)
{
    if (lock->depth > 1) {
        lock->depth--;
        return;
    }
    int cancel_state = lock->cancel_state;
    atomic_store_explicit(&lock->holder, 0, memory_order_relaxed);
    free_word(&lock->word);
    pthread_setcancelstate(cancel_state, NULL);
}

static void free_locks_before(const struct jet_lock *end)
{
    for (struct jet_lock *lock = LIST_FIRST(&all_locks); lock != end; lock = LIST_NEXT(lock, among_all))
        free_word(&lock->word);
    free_word(&list_word);
}

/* Locks have no order here. One that stays held may wait for another, so all are given back for a moment. */
static void take_all_locks(void)
{
    for (;;) {
        take_word(&list_word, NULL);
        struct jet_lock *lock = LIST_FIRST(&all_locks);
        while (lock && take_word(&lock->word, &(struct timespec){.tv_nsec = FORK_PATIENCE_NS}))
            lock = LIST_NEXT(lock, among_all);
        if (!lock)
            return;
        free_locks_before(lock);
        /* Not nanosleep, at which the thread could be cancelled. */
        atomic_int never_changes = 0;
        sleep_on(&never_changes, 0, &(struct timespec){.tv_nsec = FORK_PATIENCE_NS / 10});
    }
}

static void free_all_locks(void)
{
    free_locks_before(NULL);
}

/* A new generation frees every lock at once. */
static void begin_child(void)
{
    generation += GENERATION_STEP;
    for (struct jet_lock *lock = LIST_FIRST(&all_locks); lock; lock = LIST_NEXT(lock, among_all))
        if (lock->in_child)
            lock->in_child();
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(take_all_locks, free_all_locks, begin_child);
}

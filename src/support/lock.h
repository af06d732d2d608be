/*
 * Locks that are right across fork. Each starts as {0}, and needs no fork handler of its user's.
 *
 *     jet_lock       for changing data. A fork waits until nobody holds one, so the child finds the data
 * whole. jet_long_lock  for slow work, or work that calls the application. A fork does not wait, and the
 * child finds it free. So its holder must publish its results with single stores.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/queue.h>

struct jet_lock {
    atomic_int word;
    atomic_bool is_listed;
    LIST_ENTRY(jet_lock) among_all;
    /* May be NULL. Once the lock has been used, a forked child calls this to forget the parent's threads and
     * descriptors. It must not take or finish any lock. */
    void (*in_child)(void);
};

void jet_lock(struct jet_lock *lock);
void jet_unlock(struct jet_lock *lock);
/* Before the lock's memory is freed. */
void jet_lock_finish(struct jet_lock *lock);

/* As a condition variable. */
struct jet_condition {
    atomic_int changes;
};

/* Lets go of the lock meanwhile. May return early. */
void jet_condition_wait(struct jet_condition *condition, struct jet_lock *lock);
/* False if the time, which is below a second, ran out. */
bool jet_condition_wait_for(struct jet_condition *condition, struct jet_lock *lock, long nanoseconds);
/* After a change that was made under the lock. Wakes `count` threads; INT_MAX for all. */
void jet_condition_wake(struct jet_condition *condition, int count);

/* Its holder may take it again, and cannot be cancelled. */
struct jet_long_lock {
    atomic_int word;
    _Atomic pthread_t holder;
    atomic_int holder_generation; /* a child's thread may get the id of a parent's */
    unsigned depth;
    int cancel_state;
};

void jet_long_lock(struct jet_long_lock *lock);
/* False if it is held, even by the caller. */
bool jet_long_try_lock(struct jet_long_lock *lock);
void jet_long_unlock(struct jet_long_lock *lock);

/* Never 0, and different in a forked child. Work that was begun in another generation will never end. */
int jet_fork_generation(void);

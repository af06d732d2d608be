/*
 * Commands that are ready and that no thread has started, oldest first. The first of them passes without a
 * lock. Those that arrive behind it wait in a list, whose lock is taken to add one and to remove one.
 */
#pragma once

#include "devices/cpu/pool/label.h"

#include <pthread.h>
#include <stdalign.h>

struct jet_inbox {
    alignas(64) _Atomic uint64_t front_version; /* its remainder tells whether the front is full */
    _Atomic(cl_event) front;
    struct jet_shared_label front_label;
    atomic_size_t backlog_size;

    alignas(64) pthread_mutex_t lock;
    cl_event oldest; /* linked by next_ready */
    cl_event newest;
    _Atomic uint64_t oldest_version;
};

void jet_inbox_init(struct jet_inbox *inbox);
void jet_inbox_add(struct jet_inbox *inbox, cl_event event);
/* The oldest command that the wish accepts, or NULL. */
cl_event jet_inbox_take(struct jet_inbox *inbox, const struct jet_wish *wish);
size_t jet_inbox_size(const struct jet_inbox *inbox);
/* It stays the same for as long as the oldest command does. */
uint64_t jet_inbox_progress(const struct jet_inbox *inbox);

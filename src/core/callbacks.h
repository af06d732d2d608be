/*
 * The threads on which the application's callbacks run. None runs on a thread of the application, which may
 * hold a lock that the callback takes, or on a worker, which it would keep from commands.
 */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>

/* Embedded in what it is about. `run` may free or post it again. */
struct jet_callback {
    void (*run)(struct jet_callback *callback);
    STAILQ_ENTRY(jet_callback) in_line;
};

/* Callbacks start in the order of posting. If the system allows no thread, the caller runs them. */
void jet_callback_post(struct jet_callback *callback);
/* The same, and waits until it has run, unless callbacks turn out to block. */
void jet_callback_post_and_wait(struct jet_callback *callback);
/* Waits a moment for those that this thread has posted, as programs often exit right after their last wait.
 */
void jet_callbacks_linger(void);

/* Starting the library's own threads, and judging whether a host thread can stand in for one. */
#pragma once

#include <sched.h>
#include <stdbool.h>

/* Detached, confined to `cpus`, and deaf to the host's asynchronous signals. */
bool jet_thread_start(const cpu_set_t *cpus, void *(*function)(void *), void *argument);

/* Whether the caller's stack has room for any kernel's frame. */
bool jet_thread_has_deep_stack(void);

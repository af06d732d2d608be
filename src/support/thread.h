/* Starting the library's own threads. */
#pragma once

#include <sched.h>
#include <stdbool.h>

enum {
    JET_THREAD_STACK_SIZE = 16 << 20,
};

/* Detached, with room for any kernel's frame, and deaf to the host's asynchronous signals. `cpus` confines
 * it, and may be NULL. */
bool jet_start_thread(const char *name, const cpu_set_t *cpus, void *(*function)(void *), void *argument);
bool jet_start_thread_with_stack(size_t stack_size, const char *name, const cpu_set_t *cpus,
                                 void *(*function)(void *), void *argument);

/* Starting the library's own threads. */
#pragma once

#include <sched.h>
#include <stdbool.h>

/* Detached, with room for any kernel's frame, and deaf to the host's asynchronous signals. `cpus` confines
 * it, and may be NULL. */
bool jet_start_thread(const char *name, const cpu_set_t *cpus, void *(*function)(void *), void *argument);

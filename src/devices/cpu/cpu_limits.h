/* How much of the machine this process may use. */
#pragma once

#include <sched.h>
#include <stdint.h>

/* Fills in the CPUs that some thread of the process may use, and returns the number of compute units: theirs
 * or the cgroup's CPU quota, whichever is less, unless JETCL_THREADS gives it. */
unsigned jet_usable_cpus(cpu_set_t *cpus);

/* Those of `wanted` that the process may still use; if there are none, those that it may use instead. */
cpu_set_t jet_allowed_cpus(const cpu_set_t *wanted);

/* In bytes, from the control groups; UINT64_MAX if there is none. */
uint64_t jet_memory_limit(void);

/* How much of the machine this process may use. */
#pragma once

#include <sched.h>

/* Fills in the affinity mask, and returns its size or the cgroup's CPU quota, whichever is less. */
unsigned jet_usable_cpus(cpu_set_t *cpus);

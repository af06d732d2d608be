/* Which CPUs are near each other. It comes straight from /sys, as hwloc takes too long to start. */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

/* Equal numbers mean the same NUMA node, or the same last-level cache. */
struct jet_cpu_place {
    uint16_t node;
    uint16_t cache;
};

bool jet_has_several_nodes(void);

/* Fills in `places` for these CPUs. Where the system does not say, they are all in one place. */
void jet_read_cpu_places(const cpu_set_t *cpus, struct jet_cpu_place places[CPU_SETSIZE]);

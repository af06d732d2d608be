#include "devices/cpu/topology.h"

#include "devices/cpu/system_files.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SYSTEM_FOLDER "/sys/devices/system"

/* The file holds ranges, as in "0-3,8,10-11". */
static cpu_set_t read_list(const char *name)
{
    cpu_set_t members;
    CPU_ZERO(&members);
    char text[4096];
    if (!jet_read_system_text(SYSTEM_FOLDER, name, text, sizeof text))
        return members;
    for (char *rest = text; *rest >= '0' && *rest <= '9'; rest += *rest == ',') {
        unsigned long first = strtoul(rest, &rest, 10);
        unsigned long last = *rest == '-' ? strtoul(rest + 1, &rest, 10) : first;
        for (; first <= last && first < CPU_SETSIZE; first++)
            CPU_SET(first, &members);
    }
    return members;
}

static void read_nodes(struct jet_cpu_place *places)
{
    cpu_set_t nodes = read_list("node/has_cpu");
    for (int node = 0, left = CPU_COUNT(&nodes); left > 0; node++) {
        if (!CPU_ISSET(node, &nodes))
            continue;
        left--;
        char name[64];
        snprintf(name, sizeof name, "node/node%d/cpulist", node);
        cpu_set_t members = read_list(name);
        for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
            if (CPU_ISSET(cpu, &members))
                places[cpu].node = node;
    }
}

static void read_caches(const cpu_set_t *cpus, struct jet_cpu_place *places)
{
    for (int first = 0; first < CPU_SETSIZE; first++) {
        if (!CPU_ISSET(first, cpus) || places[first].cache != 0)
            continue;
        char name[64];
        snprintf(name, sizeof name, "cpu/cpu%d/cache/index3/shared_cpu_list", first);
        cpu_set_t members = read_list(name);
        if (CPU_COUNT(&members) == 0)
            return;
        for (int cpu = first; cpu < CPU_SETSIZE; cpu++)
            if (CPU_ISSET(cpu, &members))
                places[cpu].cache = first + 1;
    }
}

bool jet_has_several_nodes(void)
{
    static atomic_int known_nodes;
    if (known_nodes == 0)
        known_nodes = access("/sys/devices/system/node/node1", F_OK) == 0 ? 2 : 1;
    return known_nodes > 1;
}

void jet_read_cpu_places(const cpu_set_t *cpus, struct jet_cpu_place places[CPU_SETSIZE])
{
    memset(places, 0, CPU_SETSIZE * sizeof *places);
    /* Two CPUs are each other's nearest wherever they are. */
    if (CPU_COUNT(cpus) <= 2)
        return;
    read_nodes(places);
    read_caches(cpus, places);
}

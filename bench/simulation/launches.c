/*
 * launches TOPOLOGY: runs the pool on a synthetic topology of hwloc's, and prints its counts per launch as
 * JSON. This file stands in for the rest of the library.
 */
#include "core/watcher.h"
#include "devices/cpu/pool.h"
#include "devices/cpu/worker_thread.h"
#include "machine.h"
#include "system.h"

#include <err.h>
#include <hwloc.h>
#include <limits.h>
#include <stdio.h>

enum {
    TILES_PER_CPU = 32,
    SMALL_LAUNCH = 4,
    TILE_NS = 10000,
    TILE_SPREAD_NS = 2000,
    ENQUEUE_NS = 300,
    LONG_PAUSE_NS = 1000000,
    WARM_UPS = 2,
    LAUNCHES = 4,
};

static hwloc_topology_t topology;
static int cpu_count;
static unsigned char runs[MOST_CPUS * TILES_PER_CPU];
static size_t tiles_at_home;

static int node_of(size_t cpu)
{
    return hwloc_bitmap_first(hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, cpu)->nodeset);
}

/* The pool of release 0.1.0 knew no topology. */
#if __has_include("devices/cpu/topology.h")
#include "devices/cpu/cpu_limits.h"
#include "devices/cpu/topology.h"

void jet_read_cpu_places(const cpu_set_t *cpus, struct jet_cpu_place places[CPU_SETSIZE])
{
    for (int cpu = 0; cpu < CPU_COUNT(cpus); cpu++) {
        hwloc_obj_t unit = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, cpu);
        hwloc_obj_t cache = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_L3CACHE, unit);
        places[cpu] = (struct jet_cpu_place){node_of(cpu), cache ? cache->logical_index : 0};
    }
}

cpu_set_t jet_allowed_cpus(const cpu_set_t *wanted)
{
    return *wanted;
}
#endif

bool jet_thread_has_deep_stack(void)
{
    return true;
}

void jet_tell_worked(cl_event event, uint64_t start)
{
    (void)event, (void)start;
}

void jet_event_start(cl_event event)
{
    note_write(&event->status, true);
    event->status = CL_RUNNING;
}

void jet_event_finish(cl_event event, cl_int status)
{
    note_write(&event->status, true);
    event->status = status;
    wake_sleepers((int *)&event->status, INT_MAX);
}

/* Tiles take differing times, so that there is something to steal. */
static cl_int run_tiles(cl_event event, size_t first, size_t count, struct jet_scratch *scratch)
{
    (void)scratch;
    uint64_t time = 0;
    for (size_t tile = first; tile < first + count; tile++) {
        runs[tile]++;
        tiles_at_home += node_of(tile * cpu_count / event->units) == node_of(current_cpu());
        uint32_t hash = (uint32_t)(tile * tile + event->sequence) * 0x9e3779b1;
        time += TILE_NS - TILE_SPREAD_NS + (hash >> 16) % (2 * TILE_SPREAD_NS);
    }
    pass_time(time);
    return CL_COMPLETE;
}

/* An enqueue, and clFinish. */
static void launch(struct jet_pool *pool, size_t tiles)
{
    static _Alignas(64) struct _cl_event event;
    event = (struct _cl_event){.units = tiles, .status = CL_SUBMITTED, .sequence = event.sequence + 1};
    memset(runs, 0, sizeof runs);
    if (!jet_pool_submit(pool, &event))
        errx(1, "the pool refused a launch");
    pass_time(ENQUEUE_NS);
    jet_pool_help(pool, &event);
    for (cl_int status; (status = event.status) != CL_COMPLETE;)
        sleep_on((int *)&event.status, status, 0);
    note_read(&event.status, true);
    for (size_t tile = 0; tile < tiles; tile++)
        if (runs[tile] != 1)
            errx(1, "tile %zu ran %d times", tile, runs[tile]);
}

static void print_scene(const char *name, struct jet_pool *pool, size_t tiles, uint64_t pause_ns)
{
    struct counts sum = {0};
    for (int i = -WARM_UPS; i < LAUNCHES; i++) {
        if (i == 0) {
            sum = (struct counts){0};
            tiles_at_home = 0;
        }
        start_counting();
        pass_time(pause_ns);
        launch(pool, tiles);
        struct counts counts = read_counts();
        sum.writes += counts.writes;
        sum.writes_to_one_line += counts.writes_to_one_line;
        sum.wake_ups += counts.wake_ups;
        sum.locks += counts.locks;
        sum.longest.writes += counts.longest.writes;
        sum.longest.wake_ups += counts.longest.wake_ups;
    }
    double share = 1.0 / LAUNCHES;
    printf("\"%s\": {\"writes\": %g, \"writes_to_one_line\": %g, \"writes_on_path\": %g, \"wake_ups\": %g, "
           "\"wake_ups_on_path\": %g, \"locks\": %g, \"percent_at_home\": %.1f, \"stacks_mib\": %zu}",
           name, sum.writes * share, sum.writes_to_one_line * share, sum.longest.writes * share,
           sum.wake_ups * share, sum.longest.wake_ups * share, sum.locks * share,
           100 * share * (double)tiles_at_home / (double)tiles, reserved_stack_size >> 20);
}

int main(int argc, char **argv)
{
    if (argc != 2 || hwloc_topology_init(&topology) != 0 ||
        hwloc_topology_set_synthetic(topology, argv[1]) != 0 || hwloc_topology_load(topology) != 0)
        errx(2, "give a synthetic topology, such as \"pack:2 [numa] l3:4 core:8 pu:2\"");
    cpu_count = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
    if (cpu_count > MOST_CPUS)
        errx(2, "the machine has at most %d CPUs", MOST_CPUS);
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (int cpu = 0; cpu < cpu_count; cpu++)
        CPU_SET(cpu, &cpus);

    start_machine(cpu_count);
    struct jet_pool *pool = jet_pool_create(&cpus, cpu_count, run_tiles);
    if (!pool)
        errx(1, "no memory");
    printf("{\"cpus\": %d, ", cpu_count);
    print_scene("small", pool, SMALL_LAUNCH, LONG_PAUSE_NS);
    printf(", ");
    print_scene("asleep", pool, (size_t)cpu_count * TILES_PER_CPU, LONG_PAUSE_NS);
    printf(", ");
    print_scene("awake", pool, (size_t)cpu_count * TILES_PER_CPU, ENQUEUE_NS);
    puts("}");
}

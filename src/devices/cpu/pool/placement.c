/*
 * Where workers run. Each keeps to its seat's NUMA node, where the memory of its shares was first touched,
 * and the system chooses among those CPUs. On a busy machine it often puts two seats on one CPU. The worker
 * then narrows its own mask for a while, to CPUs that no other seat is on. A host thread is never moved.
 */
#include "devices/cpu/pool/state.h"

#include "devices/cpu/cpu_limits.h"
#include "support/clock.h"

enum {
    NARROW_NS = 250000000,
    MOVE_INTERVAL_NS = 2000000,
};

cpu_set_t jet_pool_cpus(const struct jet_pool *pool)
{
    return jet_allowed_cpus(&pool->cpus);
}

static cpu_set_t cpus_near(const struct jet_seat *seat, bool with_its_cache)
{
    const struct jet_pool *pool = seat->pool;
    struct jet_cpu_place own = pool->state.tree.leaves[seat->index].place;
    const struct jet_cpu_place *places = pool->state.tree.places;
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &pool->cpus) && places[cpu].node == own.node &&
            (!with_its_cache || places[cpu].cache == own.cache))
            CPU_SET(cpu, &cpus);
    return jet_allowed_cpus(&cpus);
}

/* A thread tends to stay with the cache that it starts at, and so near its neighbours in the tree. */
cpu_set_t jet_first_cpus(struct jet_seat *seat)
{
    cpu_set_t with_cache = cpus_near(seat, true), node = cpus_near(seat, false);
    seat->narrowed_ns = CPU_EQUAL(&with_cache, &node) ? 0 : jet_clock_ns();
    return with_cache;
}

uint64_t jet_widen_when_due(struct jet_seat *seat)
{
    if (seat->narrowed_ns == 0)
        return 0;
    uint64_t elapsed = jet_clock_ns() - seat->narrowed_ns;
    if (elapsed < NARROW_NS)
        return NARROW_NS - elapsed;
    cpu_set_t cpus = cpus_near(seat, false);
    sched_setaffinity(0, sizeof cpus, &cpus);
    seat->narrowed_ns = 0;
    return 0;
}

static bool has_other_occupant(const struct jet_seat *seat, int cpu)
{
    unsigned occupant = seat->pool->state.occupants[cpu];
    if (occupant == 0 || occupant == seat->index + 1)
        return false;
    const struct jet_seat *other = &seat->pool->seats[occupant - 1];
    int mail = other->mail;
    return other->cpu == cpu && (mail == JET_SEAT_BUSY || mail == JET_SEAT_LOOKING);
}

static bool move(struct jet_seat *seat)
{
    uint64_t now = jet_clock_ns();
    if (now < seat->next_move_ns)
        return false;
    seat->next_move_ns = now + MOVE_INTERVAL_NS;
    cpu_set_t cpus = cpus_near(seat, false);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &cpus) && has_other_occupant(seat, cpu))
            CPU_CLR(cpu, &cpus);
    if (CPU_COUNT(&cpus) == 0 || sched_setaffinity(0, sizeof cpus, &cpus) != 0)
        return false;
    seat->narrowed_ns = now;
    return true;
}

void jet_keep_apart(struct jet_seat *seat)
{
    struct jet_pool *pool = seat->pool;
    if (pool->is_crowded || seat->is_relief)
        return;
    int cpu = sched_getcpu();
    if (cpu < 0 || cpu >= CPU_SETSIZE || (seat->cpu == cpu && pool->state.occupants[cpu] == seat->index + 1))
        return;
    if (seat->index != JET_HOST_SEAT && has_other_occupant(seat, cpu) && move(seat))
        cpu = sched_getcpu();
    seat->cpu = cpu;
    pool->state.occupants[cpu] = seat->index + 1;
}

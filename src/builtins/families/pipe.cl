/*
 * Pipes, as abi/pipe.h lays them out. Clang turns read_pipe(p, &x) into __read_pipe_2(p, &x, size,
 * alignment), and so on. No function here waits for another work-item's claim.
 */
#include "abi/pipe.h"
#include "builtins/sub_groups/lanes.h"
#include "group.h"

typedef __global struct jet_pipe *pipe_handle;
typedef __global struct jet_pipe_end *end_handle;

/* A reservation holds its length, and below that the number of its first packet. */
#define NO_RESERVATION (~0UL)

JET_OVERLOAD ulong __jet_lanes_shuffle(ulong value, uint lane);

HELPER ulong bits_of(reserve_id_t id)
{
    return *(__private ulong *)&id;
}

HELPER reserve_id_t id_of(ulong reservation)
{
    return *(__private reserve_id_t *)&reservation;
}

HELPER uint high_half(ulong bits)
{
    return bits >> 32;
}

HELPER uint first_unclaimed(ulong window)
{
    return (uint)window - high_half(window);
}

HELPER end_handle end_of(pipe_handle p, bool writes)
{
    return writes ? &p->writers : &p->readers;
}

static JET_RARE void take_over_committed(pipe_handle p, uint writes)
{
    end_handle own = end_of(p, writes), other = end_of(p, !writes);
    uint committed = __atomic_load_n(&other->committed, __ATOMIC_ACQUIRE);
    if (first_unclaimed(__atomic_load_n(&other->window, __ATOMIC_RELAXED)) != committed)
        return;
    uint limit = committed + (writes ? p->max_packets : 0);
    ulong window = __atomic_load_n(&own->window, __ATOMIC_RELAXED);
    /* Another thread may have come further meanwhile. */
    for (int gain; (gain = (int)(limit - (uint)window)) > 0;)
        if (__atomic_compare_exchange_n(&own->window, &window,
                                        JET_PIPE_WINDOW(high_half(window) + gain, limit), false,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return;
}

/* Gives the window as it was. The claim has failed if that had too little room. */
HELPER ulong claim(pipe_handle p, bool writes, uint count)
{
    __global ulong *window = &end_of(p, writes)->window;
    ulong found = __jet_take(window, JET_PIPE_WINDOW(count, 0));
    if (__builtin_expect(high_half(found) < count, false)) {
        take_over_committed(p, writes);
        found = __jet_take(window, JET_PIPE_WINDOW(count, 0));
    }
    return found;
}

HELPER void publish(pipe_handle p, bool writes, uint count)
{
    __atomic_fetch_add(&end_of(p, writes)->committed, count, __ATOMIC_RELEASE);
}

HELPER void move_packet(pipe_handle p, bool writes, uint number, __generic void *packet, uint size)
{
    __global char *place = (__global char *)(p + 1) + (size_t)(number & p->ring_mask) * size;
    if (writes)
        __builtin_memcpy(place, packet, size);
    else
        __builtin_memcpy(packet, place, size);
}

HELPER int move_one(pipe_handle p, bool writes, __generic void *packet, uint size)
{
    if (size > p->packet_size)
        return -1;
    ulong found = claim(p, writes, 1);
    if (high_half(found) == 0)
        return -1;
    move_packet(p, writes, first_unclaimed(found), packet, size);
    publish(p, writes, 1);
    return 0;
}

HELPER int move_reserved(pipe_handle p, bool writes, ulong reservation, uint index, __generic void *packet,
                         uint size)
{
    if (reservation == NO_RESERVATION || index >= high_half(reservation) || size > p->packet_size)
        return -1;
    move_packet(p, writes, (uint)reservation + index, packet, size);
    return 0;
}

HELPER ulong reserve(pipe_handle p, bool writes, uint count, uint size)
{
    ulong found = claim(p, writes, size > p->packet_size ? UINT_MAX : count);
    bool has_failed = high_half(found) < count || size > p->packet_size;
    return has_failed ? NO_RESERVATION : (ulong)count << 32 | first_unclaimed(found);
}

HELPER void commit(pipe_handle p, bool writes, ulong reservation)
{
    publish(p, writes, reservation == NO_RESERVATION ? 0 : high_half(reservation));
}

/* The result has the place that collective.cl gives its own. */
HELPER ulong reserve_for_group(pipe_handle p, bool writes, uint count, uint size)
{
    __local ulong *result = __jet_collective_memory() + group_size();
    __jet_barrier();
    if (own_place() == 0)
        *result = reserve(p, writes, count, size);
    __jet_barrier();
    return *result;
}

HELPER void commit_for_group(pipe_handle p, bool writes, ulong reservation)
{
    __jet_barrier();
    if (own_place() == 0)
        commit(p, writes, reservation);
}

/* The other lanes claim and commit nothing, which takes no branch. */
HELPER ulong reserve_for_sub_group(pipe_handle p, bool writes, uint count, uint size)
{
    uint first = first_active_lane();
    return __jet_lanes_shuffle(reserve(p, writes, LANE == first ? count : 0, size), first);
}

HELPER void commit_for_sub_group(pipe_handle p, bool writes, ulong reservation)
{
    __jet_lanes_fence();
    commit(p, writes, LANE == first_active_lane() ? reservation : 0);
}

HELPER uint count_packets(pipe_handle p)
{
    uint read = __atomic_load_n(&p->readers.committed, __ATOMIC_ACQUIRE);
    uint written = __atomic_load_n(&p->writers.committed, __ATOMIC_RELAXED);
    return __builtin_elementwise_min(written - read, p->max_packets);
}

#define PACKET uint size UNUSED, uint alignment UNUSED

#define RESERVATIONS(scope, direction, writes, reserve, commit)                                              \
    reserve_id_t scope##reserve_##direction##_pipe(pipe_handle p, uint count, PACKET)                        \
    {                                                                                                        \
        return id_of(reserve(p, writes, count, size));                                                       \
    }                                                                                                        \
    void scope##commit_##direction##_pipe(pipe_handle p, reserve_id_t id, PACKET)                            \
    {                                                                                                        \
        commit(p, writes, bits_of(id));                                                                      \
    }

#define PIPE_FUNCTIONS(direction, access, writes)                                                            \
    int __##direction##_pipe_2(pipe_handle p, __generic void *packet, PACKET)                                \
    {                                                                                                        \
        return move_one(p, writes, packet, size);                                                            \
    }                                                                                                        \
    int __##direction##_pipe_4(pipe_handle p, reserve_id_t id, uint index, __generic void *packet, PACKET)   \
    {                                                                                                        \
        return move_reserved(p, writes, bits_of(id), index, packet, size);                                   \
    }                                                                                                        \
    uint __get_pipe_num_packets_##access(pipe_handle p, PACKET)                                              \
    {                                                                                                        \
        return count_packets(p);                                                                             \
    }                                                                                                        \
    uint __get_pipe_max_packets_##access(pipe_handle p, PACKET)                                              \
    {                                                                                                        \
        return p->max_packets;                                                                               \
    }                                                                                                        \
    RESERVATIONS(__, direction, writes, reserve, commit)                                                     \
    RESERVATIONS(__work_group_, direction, writes, reserve_for_group, commit_for_group)                      \
    RESERVATIONS(__sub_group_, direction, writes, reserve_for_sub_group, commit_for_sub_group)

PIPE_FUNCTIONS(read, ro, false)
PIPE_FUNCTIONS(write, wo, true)

JET_OVERLOAD bool is_valid_reserve_id(reserve_id_t id)
{
    return bits_of(id) != NO_RESERVATION;
}

reserve_id_t __jet_null_reserve_id(void)
{
    return id_of(NO_RESERVATION);
}

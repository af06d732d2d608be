#if LENGTH == 1
JET_OVERLOAD TYPE __jet_lanes_shuffle(TYPE value, uint lane);
#endif

/* A lane out of range wraps around, which rotations and Intel's shuffles of two values count on. */
HELPER TYPE from_lane(TYPE x, uint lane)
{
#pragma unroll
    for (int i = 0; i < LENGTH; i++)
        COMPONENT(x, i) = __jet_lanes_shuffle(COMPONENT(x, i), lane);
    return x;
}

#define EXCHANGE(name, operand_type, lane)                                                                   \
    JET_OVERLOAD TYPE name(TYPE x, operand_type operand)                                                     \
    {                                                                                                        \
        return from_lane(x, lane);                                                                           \
    }

EXCHANGE(sub_group_broadcast, uint, operand)
EXCHANGE(sub_group_non_uniform_broadcast, uint, operand)
EXCHANGE(intel_sub_group_shuffle, uint, operand)
EXCHANGE(intel_sub_group_shuffle_xor, uint, LANE ^ operand)

JET_OVERLOAD TYPE intel_sub_group_shuffle_down(TYPE current, TYPE next, uint delta)
{
    TYPE near = from_lane(current, LANE + delta);
    TYPE far = from_lane(next, LANE + delta);
    return LANE + delta < WIDTH ? near : far;
}

JET_OVERLOAD TYPE intel_sub_group_shuffle_up(TYPE previous, TYPE current, uint delta)
{
    TYPE near = from_lane(current, LANE - delta);
    TYPE far = from_lane(previous, LANE - delta);
    return delta <= LANE ? near : far;
}

/* OpenCL C has these for scalars only, but SPIR-V for vectors too. */
EXCHANGE(sub_group_shuffle, uint, operand)
EXCHANGE(sub_group_shuffle_xor, uint, LANE ^ operand)
EXCHANGE(sub_group_shuffle_up, uint, LANE - operand)
EXCHANGE(sub_group_shuffle_down, uint, LANE + operand)
EXCHANGE(sub_group_rotate, int, LANE + operand)

JET_OVERLOAD TYPE sub_group_clustered_rotate(TYPE x, int delta, uint cluster_size)
{
    uint within = cluster_size - 1;
    return from_lane(x, (LANE & ~within) | ((LANE + delta) & within));
}

JET_OVERLOAD TYPE sub_group_broadcast_first(TYPE x)
{
    return from_lane(x, first_active_lane());
}

#if LENGTH == 1
JET_OVERLOAD int sub_group_non_uniform_all_equal(TYPE x)
{
    return __jet_lanes_ballot(x != sub_group_broadcast_first(x)) == 0;
}
#endif

#if BITS_OF(ELEMENT) <= 16 && !IS_FLOATING(ELEMENT)
EXCHANGE(intel_sub_group_broadcast, uint, operand)
#endif

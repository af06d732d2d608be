/* Votes and ballots. No sub-group has more lanes than a ballot's first component has bits. */
#include "lanes.h"

HELPER uint4 as_ballot(uint lanes)
{
    return (uint4)(lanes, 0, 0, 0);
}

HELPER uint all_lanes(void)
{
    return UINT_MAX >> (32 - WIDTH);
}

HELPER uint lanes_before(void)
{
    return (1U << LANE) - 1;
}

HELPER uint lanes_so_far(void)
{
    return (2U << LANE) - 1;
}

#define VOTES(prefix)                                                                                        \
    JET_OVERLOAD int prefix##_all(int predicate)                                                             \
    {                                                                                                        \
        return __jet_lanes_ballot(predicate == 0) == 0;                                                      \
    }                                                                                                        \
    JET_OVERLOAD int prefix##_any(int predicate)                                                             \
    {                                                                                                        \
        return __jet_lanes_ballot(predicate != 0) != 0;                                                      \
    }

VOTES(sub_group)
VOTES(sub_group_non_uniform)

JET_OVERLOAD int sub_group_elect(void)
{
    return LANE == first_active_lane();
}

JET_OVERLOAD uint4 sub_group_ballot(int predicate)
{
    return as_ballot(__jet_lanes_ballot(predicate != 0));
}

JET_OVERLOAD int sub_group_ballot_bit_extract(uint4 ballot, uint lane)
{
    return ballot.x >> lane & 1;
}

JET_OVERLOAD int sub_group_inverse_ballot(uint4 ballot)
{
    return sub_group_ballot_bit_extract(ballot, LANE);
}

#define COUNT(name, lanes)                                                                                   \
    JET_OVERLOAD uint sub_group_ballot_##name(uint4 ballot)                                                  \
    {                                                                                                        \
        return __builtin_popcount(ballot.x & (lanes));                                                       \
    }

COUNT(bit_count, all_lanes())
COUNT(inclusive_scan, lanes_so_far())
COUNT(exclusive_scan, lanes_before())

JET_OVERLOAD uint sub_group_ballot_find_lsb(uint4 ballot)
{
    return __builtin_ctzg(ballot.x & all_lanes(), 32);
}

JET_OVERLOAD uint sub_group_ballot_find_msb(uint4 ballot)
{
    return 31 - __builtin_clzg(ballot.x & all_lanes(), 32);
}

#define MASK(relation, lanes)                                                                                \
    JET_OVERLOAD uint4 get_sub_group_##relation##_mask(void)                                                 \
    {                                                                                                        \
        return as_ballot(lanes);                                                                             \
    }

MASK(eq, 1U << LANE)
MASK(lt, lanes_before())
MASK(le, lanes_so_far())
MASK(gt, all_lanes() & ~lanes_so_far())
MASK(ge, all_lanes() & ~lanes_before())

/* Where a work-item is among the sub-groups, and their barrier. */
#include "builtins/families/group.h"
#include "lanes.h"

HELPER uint sub_groups_of(size_t work_items)
{
    return ((uint)work_items + WIDTH - 1) / WIDTH;
}

JET_OVERLOAD uint get_max_sub_group_size(void)
{
    return WIDTH;
}

JET_OVERLOAD uint get_num_sub_groups(void)
{
    return sub_groups_of(group_size());
}

JET_OVERLOAD uint get_enqueued_num_sub_groups(void)
{
    return sub_groups_of(__jet_enqueued_local_size(0) * __jet_enqueued_local_size(1) *
                         __jet_enqueued_local_size(2));
}

JET_OVERLOAD uint get_sub_group_local_id(void)
{
    return LANE;
}

JET_OVERLOAD uint get_sub_group_id(void)
{
    return ((uint)own_place() - LANE) / WIDTH;
}

JET_OVERLOAD uint get_sub_group_size(void)
{
    /* The test is often of constants. */
    if (group_size() % WIDTH == 0)
        return WIDTH;
    return __builtin_elementwise_min(WIDTH, (uint)group_size() - get_sub_group_id() * WIDTH);
}

JET_OVERLOAD void sub_group_barrier(cl_mem_fence_flags flags UNUSED)
{
    __jet_lanes_fence();
}

JET_OVERLOAD void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    atomic_work_item_fence(flags, memory_order_acq_rel, scope);
    __jet_lanes_fence();
}

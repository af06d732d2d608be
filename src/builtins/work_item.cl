/* The work-item functions and barriers. */
#include "builtins/primitives.h"

#define BY_DIMENSION(name, primitive, beyond)                                                                \
    JET_OVERLOAD size_t name(uint dimension)                                                                 \
    {                                                                                                        \
        switch (dimension) {                                                                                 \
        case 0:                                                                                              \
            return primitive(0);                                                                             \
        case 1:                                                                                              \
            return primitive(1);                                                                             \
        case 2:                                                                                              \
            return primitive(2);                                                                             \
        default:                                                                                             \
            return beyond;                                                                                   \
        }                                                                                                    \
    }

BY_DIMENSION(get_global_id, __jet_global_id, 0)
BY_DIMENSION(get_local_id, __jet_local_id, 0)
BY_DIMENSION(get_group_id, __jet_group_id, 0)
BY_DIMENSION(get_global_offset, __jet_global_offset, 0)
BY_DIMENSION(get_global_size, __jet_global_size, 1)
BY_DIMENSION(get_local_size, __jet_local_size, 1)
BY_DIMENSION(get_enqueued_local_size, __jet_enqueued_local_size, 1)
BY_DIMENSION(get_num_groups, __jet_group_count, 1)

JET_OVERLOAD uint get_work_dim(void)
{
    return __jet_work_dimensions();
}

JET_OVERLOAD size_t get_global_linear_id(void)
{
    size_t x = __jet_global_id(0) - __jet_global_offset(0);
    size_t y = __jet_global_id(1) - __jet_global_offset(1);
    size_t z = __jet_global_id(2) - __jet_global_offset(2);
    return (z * __jet_global_size(1) + y) * __jet_global_size(0) + x;
}

JET_OVERLOAD size_t get_local_linear_id(void)
{
    return (__jet_local_id(2) * __jet_local_size(1) + __jet_local_id(1)) * __jet_local_size(0) +
           __jet_local_id(0);
}

JET_OVERLOAD void barrier(cl_mem_fence_flags flags)
{
    (void)flags;
    __jet_barrier();
}

JET_OVERLOAD void work_group_barrier(cl_mem_fence_flags flags)
{
    barrier(flags);
}

JET_OVERLOAD void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    bool reaches_other_groups = scope != memory_scope_work_item && scope != memory_scope_work_group;
    if (reaches_other_groups && flags != CLK_LOCAL_MEM_FENCE)
        __atomic_thread_fence(__ATOMIC_ACQ_REL);
    __jet_barrier();
}

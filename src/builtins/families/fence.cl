/* Memory fences. */
#include "../primitives.h"

/*
 * A work-group runs on one thread, so a fence within it restrains the compiler and takes no instruction. The
 * same holds for local memory, which no other thread sees.
 */
JET_OVERLOAD void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    bool between_threads = (scope == memory_scope_device || scope == __OPENCL_MEMORY_SCOPE_ALL_SVM_DEVICES) &&
                           flags != CLK_LOCAL_MEM_FENCE;

    if (order == memory_order_relaxed)
        return;
    if (!between_threads)
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    else if (order == memory_order_seq_cst)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    else
        __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

/* These need only the work-group's scope, but OpenCL C 1.x programs publish results to other groups with
 * them. */
JET_OVERLOAD void mem_fence(cl_mem_fence_flags flags)
{
    atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_device);
}

JET_OVERLOAD void read_mem_fence(cl_mem_fence_flags flags)
{
    atomic_work_item_fence(flags, memory_order_acquire, memory_scope_device);
}

JET_OVERLOAD void write_mem_fence(cl_mem_fence_flags flags)
{
    atomic_work_item_fence(flags, memory_order_release, memory_scope_device);
}

/* Shared virtual memory. Every address of the host is one of the device, so mapping and migration move
 * nothing. */
#include "core/svm.h"
#include "api/api.h"
#include "api/enqueue.h"
#include "api/memory_flags.h"
#include "api/pointer_transfer.h"
#include "core/commands/marker_event.h"
#include "core/commands/svm_free_event.h"

static cl_int check_allocation(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    cl_svm_mem_flags access = flags & ~(cl_svm_mem_flags)(CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS);
    if ((access & ~(cl_svm_mem_flags)JET_KERNEL_ACCESS_FLAGS) ||
        ((flags & CL_MEM_SVM_ATOMICS) && !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)))
        return jet_refuse(context, CL_INVALID_VALUE, "%#lx is not a valid set of SVM flags", flags);
    if (size == 0 || size > jet_max_allocation_size(context))
        return jet_refuse(context, CL_INVALID_VALUE, "the allocation's size is %zu, not 1 to %zu", size,
                          jet_max_allocation_size(context));
    if (alignment != 0 && !jet_is_power_of_two(alignment))
        return jet_refuse(context, CL_INVALID_VALUE, "the alignment %u is not a power of two", alignment);
    return jet_check_memory_flags(context, access);
}

void *jet_api_svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    cl_int error = jet_object_is(context, JET_CONTEXT) ? check_allocation(context, flags, size, alignment)
                                                       : CL_INVALID_CONTEXT;
    if (error != CL_SUCCESS)
        return jet_failure(error, NULL);
    struct jet_allocation plan = {.size = size,
                                  .kind = JET_SVM_ALLOCATION,
                                  .read_only = flags & CL_MEM_READ_ONLY,
                                  .is_coarse = !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)};
    return jet_allocated(jet_allocation_create(context, plan, alignment), NULL);
}

void jet_api_svm_free(cl_context context, void *pointer)
{
    if (jet_object_is(context, JET_CONTEXT))
        jet_svm_free(context, pointer);
}

cl_int jet_api_enqueue_svm_free(cl_command_queue queue, cl_uint count, void *pointers[],
                                jet_svm_free_fn function, void *user_data, JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW(false);
    cl_int error = jet_check_enqueue(queue, how);
    if (error != CL_SUCCESS)
        return error;
    if ((count == 0) != (pointers == NULL))
        return jet_refuse(queue->context, CL_INVALID_VALUE,
                          "the list of pointers does not match its count of %u", count);
    return jet_enqueue_svm_free(queue, count, pointers, function, user_data, how);
}

cl_int jet_api_enqueue_svm_memcpy(cl_command_queue queue, cl_bool blocking, void *target, const void *source,
                                  size_t size, JET_WAIT_PARAMETERS)
{
    return jet_issue_pointer_copy(queue, CL_COMMAND_SVM_MEMCPY, target, source, size, JET_HOW(blocking));
}

cl_int jet_api_enqueue_svm_mem_fill(cl_command_queue queue, void *pointer, const void *pattern,
                                    size_t pattern_size, size_t size, JET_WAIT_PARAMETERS)
{
    return jet_issue_pointer_fill(queue, CL_COMMAND_SVM_MEMFILL, pointer, pattern, pattern_size, size,
                                  JET_HOW(false));
}

cl_int jet_api_enqueue_svm_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer,
                               size_t size, JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW_TO_MAP(blocking, pointer, size, flags);
    cl_int error = jet_check_pointer_command(queue, pointer, size, how);
    if (error == CL_SUCCESS && size == 0)
        error = jet_refuse(queue->context, CL_INVALID_VALUE, "there is nothing to map");
    if (error == CL_SUCCESS)
        error = jet_check_map_flags(queue->context, flags);
    return error == CL_SUCCESS ? jet_enqueue_marker(queue, CL_COMMAND_SVM_MAP, how) : error;
}

cl_int jet_api_enqueue_svm_unmap(cl_command_queue queue, void *pointer, JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW_TO_MAP(false, .start = pointer);
    cl_int error = jet_check_pointer_command(queue, pointer, 0, how);
    return error == CL_SUCCESS ? jet_enqueue_marker(queue, CL_COMMAND_SVM_UNMAP, how) : error;
}

cl_int jet_api_enqueue_svm_migrate_mem(cl_command_queue queue, cl_uint count, const void **pointers,
                                       const size_t *sizes, cl_mem_migration_flags flags, JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW(false);
    cl_int error = jet_check_migration(queue, count, (const void *)pointers, flags, how);
    for (cl_uint i = 0; i < count && error == CL_SUCCESS; i++)
        error = jet_svm_check_range(queue->context, pointers[i], sizes ? sizes[i] : 0);
    return error == CL_SUCCESS ? jet_enqueue_marker(queue, CL_COMMAND_SVM_MIGRATE_MEM, how) : error;
}

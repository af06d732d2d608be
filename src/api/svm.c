/* Shared virtual memory. Every address of the host is one of the device, so mapping and migration move
 * nothing. */
#include "core/svm.h"
#include "api/api.h"
#include "api/commands.h"
#include "api/enqueue.h"
#include "api/memory_flags.h"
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
    if (!jet_object_is(context, JET_CONTEXT) ||
        check_allocation(context, flags, size, alignment) != CL_SUCCESS)
        return NULL;
    return jet_svm_allocate(context, size, alignment);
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

/* Memory from elsewhere than clSVMAlloc is system SVM, whose end nobody knows. */
static cl_int check_range(cl_context context, const void *pointer, size_t size)
{
    if (!pointer)
        return jet_refuse(context, CL_INVALID_VALUE, "the SVM pointer is NULL");
    size_t room = jet_svm_room(context, pointer);
    if (size > (room > 0 ? room : PTRDIFF_MAX))
        return jet_refuse(context, CL_INVALID_VALUE, "%zu bytes at %p go past the end of the allocation",
                          size, pointer);
    return CL_SUCCESS;
}

static cl_int check_command(cl_command_queue queue, const void *pointer, size_t size,
                            const struct jet_enqueue *how)
{
    cl_int error = jet_check_enqueue(queue, how);
    return error == CL_SUCCESS ? check_range(queue->context, pointer, size) : error;
}

cl_int jet_issue_svm_memcpy(cl_command_queue queue, void *target, const void *source, size_t size,
                            const struct jet_enqueue *how)
{
    cl_int error = check_command(queue, target, size, how);
    if (error == CL_SUCCESS)
        error = check_range(queue->context, source, size);
    if (error != CL_SUCCESS)
        return error;
    return jet_enqueue_disjoint_copy(queue, CL_COMMAND_SVM_MEMCPY, (struct jet_place){.start = target},
                                     (struct jet_place){.start = (char *)source}, jet_linear_extent(size),
                                     how);
}

cl_int jet_api_enqueue_svm_memcpy(cl_command_queue queue, cl_bool blocking, void *target, const void *source,
                                  size_t size, JET_WAIT_PARAMETERS)
{
    return jet_issue_svm_memcpy(queue, target, source, size, JET_HOW(blocking));
}

cl_int jet_issue_svm_mem_fill(cl_command_queue queue, void *pointer, const void *pattern, size_t pattern_size,
                              size_t size, const struct jet_enqueue *how)
{
    cl_int error = check_command(queue, pointer, size, how);
    if (error == CL_SUCCESS)
        error = jet_check_pattern(queue->context, pattern, pattern_size, (uintptr_t)pointer, size);
    if (error != CL_SUCCESS)
        return error;
    return jet_enqueue_fill(queue, CL_COMMAND_SVM_MEMFILL, (struct jet_place){.start = pointer},
                            jet_linear_extent(size), pattern, pattern_size, how);
}

cl_int jet_api_enqueue_svm_mem_fill(cl_command_queue queue, void *pointer, const void *pattern,
                                    size_t pattern_size, size_t size, JET_WAIT_PARAMETERS)
{
    return jet_issue_svm_mem_fill(queue, pointer, pattern, pattern_size, size, JET_HOW(false));
}

cl_int jet_api_enqueue_svm_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer,
                               size_t size, JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW(blocking);
    cl_int error = check_command(queue, pointer, size, how);
    if (error == CL_SUCCESS && size == 0)
        error = jet_refuse(queue->context, CL_INVALID_VALUE, "there is nothing to map");
    if (error == CL_SUCCESS)
        error = jet_check_map_flags(queue->context, flags);
    return error == CL_SUCCESS ? jet_enqueue_marker(queue, CL_COMMAND_SVM_MAP, how) : error;
}

cl_int jet_api_enqueue_svm_unmap(cl_command_queue queue, void *pointer, JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW(false);
    cl_int error = check_command(queue, pointer, 0, how);
    return error == CL_SUCCESS ? jet_enqueue_marker(queue, CL_COMMAND_SVM_UNMAP, how) : error;
}

cl_int jet_api_enqueue_svm_migrate_mem(cl_command_queue queue, cl_uint count, const void **pointers,
                                       const size_t *sizes, cl_mem_migration_flags flags, JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW(false);
    cl_int error = jet_check_migration(queue, count, (const void *)pointers, flags, how);
    for (cl_uint i = 0; i < count && error == CL_SUCCESS; i++)
        error = check_range(queue->context, pointers[i], sizes ? sizes[i] : 0);
    return error == CL_SUCCESS ? jet_enqueue_marker(queue, CL_COMMAND_SVM_MIGRATE_MEM, how) : error;
}

/* cl_intel_unified_shared_memory. All three types are memory of the host, so hints change nothing. */
#include "api/api.h"
#include "api/enqueue.h"
#include "api/info.h"
#include "api/memory_flags.h"
#include "api/pointer_transfer.h"
#include "core/commands/marker_event.h"
#include "core/svm.h"

#include <stdlib.h>

enum {
    /* The extension stops at the size of a long16, but SYCL programs ask for pages, and Intel gives them. */
    MAX_ALIGNMENT = 2 << 20,
    PLACEMENTS = CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL,
};

static cl_int read_properties(cl_context context, const cl_mem_properties_intel *properties,
                              struct jet_allocation *plan)
{
    cl_int error = jet_read_sole_property(context, properties, CL_MEM_ALLOC_FLAGS_INTEL, &plan->flags);
    cl_mem_alloc_flags_intel allowed =
        CL_MEM_ALLOC_WRITE_COMBINED_INTEL | (plan->type == CL_MEM_TYPE_SHARED_INTEL ? PLACEMENTS : 0);
    if (error == CL_SUCCESS && ((plan->flags & ~allowed) || (plan->flags & PLACEMENTS) == PLACEMENTS))
        return jet_refuse(context, CL_INVALID_PROPERTY,
                          "%#lx is not a valid set of flags for this type of allocation", plan->flags);
    return error;
}

static cl_int check_allocation(cl_context context, const struct jet_allocation *plan, cl_uint alignment)
{
    if ((plan->device || plan->type == CL_MEM_TYPE_DEVICE_INTEL) &&
        !jet_context_has_device(context, plan->device))
        return jet_refuse(context, CL_INVALID_DEVICE, "%p is not a device of the context",
                          (void *)plan->device);
    if (alignment != 0 && (!jet_is_power_of_two(alignment) || alignment > MAX_ALIGNMENT))
        return jet_refuse(context, CL_INVALID_VALUE, "the alignment %u is not a power of two up to %d",
                          alignment, MAX_ALIGNMENT);
    if (plan->size == 0 || plan->size > jet_max_allocation_size(context))
        return jet_refuse(context, CL_INVALID_BUFFER_SIZE, "an allocation takes 1 to %zu bytes, not %zu",
                          jet_max_allocation_size(context), plan->size);
    return CL_SUCCESS;
}

static void *allocate(cl_context context, cl_unified_shared_memory_type_intel type, cl_device_id device,
                      const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                      cl_int *errcode_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
    struct jet_allocation plan = {.size = size,
                                  .kind = JET_USM_ALLOCATION,
                                  .is_coarse = type == CL_MEM_TYPE_DEVICE_INTEL,
                                  .type = type,
                                  .device = device};
    cl_int error = check_allocation(context, &plan, alignment);
    if (error == CL_SUCCESS)
        error = read_properties(context, properties, &plan);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);
    return jet_allocated(jet_allocation_create(context, plan, alignment), errcode_ret);
}

void *jet_api_host_mem_alloc(cl_context context, const cl_mem_properties_intel *properties, size_t size,
                             cl_uint alignment, cl_int *errcode_ret)
{
    return allocate(context, CL_MEM_TYPE_HOST_INTEL, NULL, properties, size, alignment, errcode_ret);
}

void *jet_api_device_mem_alloc(cl_context context, cl_device_id device,
                               const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                               cl_int *errcode_ret)
{
    return allocate(context, CL_MEM_TYPE_DEVICE_INTEL, device, properties, size, alignment, errcode_ret);
}

void *jet_api_shared_mem_alloc(cl_context context, cl_device_id device,
                               const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                               cl_int *errcode_ret)
{
    return allocate(context, CL_MEM_TYPE_SHARED_INTEL, device, properties, size, alignment, errcode_ret);
}

cl_int jet_api_mem_free(cl_context context, void *pointer)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (pointer && !jet_allocation_destroy(context, pointer, JET_USM_ALLOCATION))
        return jet_refuse(context, CL_INVALID_VALUE,
                          "%p is not the start of unified shared memory of this context", pointer);
    return CL_SUCCESS;
}

cl_int jet_api_mem_blocking_free(cl_context context, void *pointer)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    struct jet_allocation allocation = jet_allocation_find(context, pointer);
    if (allocation.kind == JET_USM_ALLOCATION && allocation.start == pointer) {
        size_t count = 0;
        cl_command_queue *queues = jet_context_queues(context, &count);
        if (!queues)
            return CL_OUT_OF_HOST_MEMORY;
        for (size_t i = 0; i < count; i++) {
            jet_queue_wait_for_users(queues[i], allocation.start, allocation.size);
            jet_queue_release(queues[i]);
        }
        free((void *)queues);
        JET_IF_CHECKING(jet_note_all_seen());
    }
    return jet_api_mem_free(context, pointer);
}

cl_int jet_api_get_mem_alloc_info(cl_context context, const void *pointer, cl_mem_info_intel param,
                                  size_t size, void *value, size_t *size_ret)
{
    static const struct jet_info_field fields[] = {
        JET_INFO_VALUE(CL_MEM_ALLOC_TYPE_INTEL, struct jet_allocation, type),
        JET_INFO_VALUE(CL_MEM_ALLOC_BASE_PTR_INTEL, struct jet_allocation, start),
        JET_INFO_VALUE(CL_MEM_ALLOC_SIZE_INTEL, struct jet_allocation, size),
        JET_INFO_VALUE(CL_MEM_ALLOC_DEVICE_INTEL, struct jet_allocation, device),
        JET_INFO_VALUE(CL_MEM_ALLOC_FLAGS_INTEL, struct jet_allocation, flags),
    };
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    struct jet_allocation allocation = jet_allocation_find(context, pointer);
    if (allocation.kind != JET_USM_ALLOCATION)
        allocation = (struct jet_allocation){.type = CL_MEM_TYPE_UNKNOWN_INTEL};
    struct jet_info_reply reply = {context, size, value, size_ret};
    return jet_info_lookup(&reply, param, &allocation, fields, JET_COUNT(fields));
}

cl_int jet_api_enqueue_mem_fill(cl_command_queue queue, void *target, const void *pattern,
                                size_t pattern_size, size_t size, JET_WAIT_PARAMETERS)
{
    return jet_issue_pointer_fill(queue, CL_COMMAND_MEMFILL_INTEL, target, pattern, pattern_size, size,
                                  JET_HOW(false));
}

cl_int jet_api_enqueue_memcpy(cl_command_queue queue, cl_bool blocking, void *target, const void *source,
                              size_t size, JET_WAIT_PARAMETERS)
{
    return jet_issue_pointer_copy(queue, CL_COMMAND_MEMCPY_INTEL, target, source, size, JET_HOW(blocking));
}

cl_int jet_api_enqueue_migrate_mem(cl_command_queue queue, const void *pointer, size_t size,
                                   cl_mem_migration_flags flags, JET_WAIT_PARAMETERS)
{
    (void)size;
    const struct jet_enqueue *how = JET_HOW(false);
    cl_int error = jet_check_migration(queue, 1, (const void *)&pointer, flags, how);
    return error == CL_SUCCESS ? jet_enqueue_marker(queue, CL_COMMAND_MIGRATEMEM_INTEL, how) : error;
}

cl_int jet_api_enqueue_mem_advise(cl_command_queue queue, const void *pointer, size_t size,
                                  cl_mem_advice_intel advice, JET_WAIT_PARAMETERS)
{
    (void)pointer, (void)size;
    const struct jet_enqueue *how = JET_HOW(false);
    cl_int error = jet_check_enqueue(queue, how);
    if (error == CL_SUCCESS && advice != 0)
        return jet_refuse(queue->context, CL_INVALID_VALUE, "the extension defines no advice %#x", advice);
    return error == CL_SUCCESS ? jet_enqueue_marker(queue, CL_COMMAND_MEMADVISE_INTEL, how) : error;
}

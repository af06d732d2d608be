#include "api/enqueue.h"

#include "api/api.h"

cl_int jet_check_wait_list(cl_context context, cl_uint count, const cl_event *events)
{
    if ((count == 0) != (events == NULL))
        return jet_refuse(context, CL_INVALID_EVENT_WAIT_LIST, "the wait list of %u events is %s", count,
                          events ? "not NULL" : "NULL");
    for (cl_uint i = 0; i < count; i++) {
        if (!jet_object_is(events[i], JET_EVENT))
            return jet_refuse(context, CL_INVALID_EVENT_WAIT_LIST,
                              "entry %u of the wait list is not an event", i);
        if (events[i]->context != context)
            return jet_refuse(context, CL_INVALID_CONTEXT,
                              "event %u of the wait list belongs to another context", i);
    }
    return CL_SUCCESS;
}

cl_int jet_check_memory(cl_command_queue queue, cl_mem memory)
{
    if (!jet_object_is(memory, JET_MEMORY))
        return jet_refuse(queue->context, CL_INVALID_MEM_OBJECT, "%p is not a memory object", (void *)memory);
    if (memory->context != queue->context)
        return jet_refuse(queue->context, CL_INVALID_CONTEXT,
                          "the memory object and the queue belong to different contexts");
    return CL_SUCCESS;
}

cl_int jet_check_buffer(cl_command_queue queue, cl_mem buffer)
{
    cl_int error = jet_check_memory(queue, buffer);
    if (error != CL_SUCCESS)
        return error;
    if (buffer->type != CL_MEM_OBJECT_BUFFER)
        return jet_refuse(queue->context, CL_INVALID_MEM_OBJECT,
                          "an image or pipe was given where a buffer is needed");
    if (!jet_memory_is_aligned_for(buffer, queue->device))
        return jet_refuse(queue->context, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                          "the sub-buffer's origin %zu is misaligned for the queue's device", buffer->origin);
    return CL_SUCCESS;
}

cl_int jet_check_buffer_range(cl_mem buffer, size_t offset, size_t size)
{
    if (!jet_range_fits(offset, size, buffer->size))
        return jet_refuse(buffer->context, CL_INVALID_VALUE,
                          "%zu bytes at offset %zu do not fit in a buffer of %zu", size, offset,
                          buffer->size);
    return CL_SUCCESS;
}

cl_int jet_check_mutable(cl_mem memory)
{
    if (memory->flags & CL_MEM_IMMUTABLE_EXT)
        return jet_refuse(memory->context, CL_INVALID_OPERATION,
                          "the command would write an immutable object");
    return CL_SUCCESS;
}

cl_int jet_check_map_flags(cl_context context, cl_map_flags flags)
{
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION && (flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)))
        return jet_refuse(context, CL_INVALID_VALUE, "%#lx is not a valid set of map flags", flags);
    return CL_SUCCESS;
}

cl_int jet_check_host_access(cl_mem memory, cl_map_flags access)
{
    cl_int error = jet_check_map_flags(memory->context, access);
    if (error != CL_SUCCESS)
        return error;
    if ((access & CL_MAP_READ) && (memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)))
        return jet_refuse(memory->context, CL_INVALID_OPERATION,
                          "the object's flags forbid the host to read it");
    if (!(access & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)))
        return CL_SUCCESS;
    if (memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS))
        return jet_refuse(memory->context, CL_INVALID_OPERATION,
                          "the object's flags forbid the host to write it");
    return jet_check_mutable(memory);
}

cl_int jet_check_pattern(cl_context context, const void *pattern, size_t pattern_size, size_t start,
                         size_t size)
{
    if (!pattern || !jet_is_power_of_two(pattern_size) || pattern_size > JET_MAX_PATTERN_SIZE)
        return jet_refuse(context, CL_INVALID_VALUE,
                          "the pattern is NULL, or its size %zu is not a power of two up to %d", pattern_size,
                          JET_MAX_PATTERN_SIZE);
    if (start % pattern_size != 0 || size % pattern_size != 0)
        return jet_refuse(context, CL_INVALID_VALUE,
                          "the fill's start or size is not a multiple of the pattern's %zu bytes",
                          pattern_size);
    return CL_SUCCESS;
}

cl_int jet_check_migration(cl_command_queue queue, cl_uint count, const void *list,
                           cl_mem_migration_flags flags, const struct jet_enqueue *how)
{
    cl_int error = jet_check_enqueue(queue, how);
    if (error != CL_SUCCESS)
        return error;
    if (count == 0 || !list)
        return jet_refuse(queue->context, CL_INVALID_VALUE, "there is nothing to migrate");
    if (flags &
        ~(cl_mem_migration_flags)(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))
        return jet_refuse(queue->context, CL_INVALID_VALUE, "the migration flags %#lx have an unknown bit",
                          flags);
    return CL_SUCCESS;
}

cl_int jet_enqueue_disjoint_copy(cl_command_queue queue, cl_command_type type, struct jet_place target,
                                 struct jet_place source, struct jet_extent extent,
                                 const struct jet_enqueue *how)
{
    if (jet_boxes_overlap(target, source, extent))
        return jet_refuse(queue->context, CL_MEM_COPY_OVERLAP,
                          "the source and the target of the copy overlap");
    return jet_enqueue_copy(queue, type, target, source, extent, how);
}

/* The checks that clEnqueue calls share. */
#pragma once

#include "core/memory.h"
#include "core/queue.h"

cl_int jet_check_wait_list(cl_context context, cl_uint count, const cl_event *events);

/* The queue and the wait list. */
static inline cl_int jet_check_enqueue(cl_command_queue queue, const struct jet_enqueue *how)
{
    if (!jet_object_is(queue, JET_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (how->wait_count == 0 && !how->wait_list)
        return CL_SUCCESS;
    return jet_check_wait_list(queue->context, how->wait_count, how->wait_list);
}

/* A memory object of any type, in the context of the valid `queue`. */
cl_int jet_check_memory(cl_command_queue queue, cl_mem memory);
/* The same for a buffer, which must also be aligned for the queue's device. */
cl_int jet_check_buffer(cl_command_queue queue, cl_mem buffer);
/* `size` bytes at `offset` lie in the valid `buffer`. */
cl_int jet_check_buffer_range(cl_mem buffer, size_t offset, size_t size);

/* The flags are a valid set for a map command. */
cl_int jet_check_map_flags(cl_context context, cl_map_flags flags);
/* The same, and the object's CL_MEM_HOST_* flags allow it. A read is CL_MAP_READ, a write CL_MAP_WRITE. */
cl_int jet_check_host_access(cl_mem memory, cl_map_flags access);

/* The checks that clEnqueue calls share. */
#pragma once

#include "core/commands/transfer_event.h"

/* The parameters that end every clEnqueue call, and a struct jet_enqueue made of them. */
#define JET_WAIT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define JET_HOW(blocks)                                                                                      \
    (&(const struct jet_enqueue){                                                                            \
        .wait_count = wait_count, .wait_list = wait_list, .event = event, .blocking = blocks})

/* Likewise for a map or unmap; the other arguments are those of struct jet_mapped_region. */
#define JET_HOW_TO_MAP(blocks, ...)                                                                          \
    (&(const struct jet_enqueue){.wait_count = wait_count,                                                   \
                                 .wait_list = wait_list,                                                     \
                                 .event = event,                                                             \
                                 .blocking = blocks,                                                         \
                                 .region = &(struct jet_mapped_region){__VA_ARGS__}})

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

/* The valid object is not immutable. */
cl_int jet_check_mutable(cl_mem memory);
/* The flags are a valid set for a map command. */
cl_int jet_check_map_flags(cl_context context, cl_map_flags flags);
/* The same, and the object's flags allow it. A read is CL_MAP_READ, a write CL_MAP_WRITE. */
cl_int jet_check_host_access(cl_mem memory, cl_map_flags access);

/* A pattern that can fill `size` bytes from the offset or address `start` on. */
cl_int jet_check_pattern(cl_context context, const void *pattern, size_t pattern_size, size_t start,
                         size_t size);
/* All of a migration but the items in its list. */
cl_int jet_check_migration(cl_command_queue queue, cl_uint count, const void *list,
                           cl_mem_migration_flags flags, const struct jet_enqueue *how);

/* jet_enqueue_copy, unless the boxes overlap. */
cl_int jet_enqueue_disjoint_copy(cl_command_queue queue, cl_command_type type, struct jet_place target,
                                 struct jet_place source, struct jet_extent extent,
                                 const struct jet_enqueue *how);

#include "core/commands/map_event.h"

#include "core/commands/marker_event.h"
#include "core/context.h"

cl_int jet_enqueue_map(cl_command_queue queue, cl_command_type type, cl_mem memory, void *pointer,
                       const struct jet_enqueue *how)
{
    cl_int error = jet_memory_add_mapping(memory, pointer);
    if (error != CL_SUCCESS)
        return error;
    error = jet_enqueue_marker_for(queue, type, 1, &memory, how);
    if (error != CL_SUCCESS)
        jet_memory_remove_mapping(memory, pointer);
    return error;
}

cl_int jet_enqueue_unmap(cl_command_queue queue, cl_mem memory, void *pointer, const struct jet_enqueue *how)
{
    if (!jet_memory_remove_mapping(memory, pointer))
        return jet_refuse(queue->context, CL_INVALID_VALUE, "%p is not a mapping of this memory object",
                          pointer);
    cl_int error = jet_enqueue_marker_for(queue, CL_COMMAND_UNMAP_MEM_OBJECT, 1, &memory, how);
    if (error != CL_SUCCESS)
        jet_memory_add_mapping(memory, pointer);
    return error;
}

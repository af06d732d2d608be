#include "core/commands/marker_event.h"

#include "core/memory.h"

struct marker_event {
    struct _cl_event base;
    cl_uint count;
    cl_mem objects[];
};

static void finish_marker(cl_event event)
{
    const struct marker_event *marker = (struct marker_event *)event;
    for (cl_uint i = 0; i < marker->count; i++)
        jet_memory_release(marker->objects[i]);
}

cl_int jet_enqueue_marker_for(cl_command_queue queue, cl_command_type type, cl_uint count,
                              const cl_mem *objects, const struct jet_enqueue *how)
{
    static const struct jet_event_ops ops = {.finish = finish_marker};
    struct marker_event *marker =
        jet_command_create(sizeof *marker + count * sizeof(cl_mem), &ops, queue, type);
    if (!marker)
        return CL_OUT_OF_HOST_MEMORY;
    marker->count = count;
    for (cl_uint i = 0; i < count; i++) {
        jet_retain(objects[i]);
        marker->objects[i] = objects[i];
    }
    return jet_queue_enqueue(&marker->base, how);
}

cl_int jet_enqueue_marker(cl_command_queue queue, cl_command_type type, const struct jet_enqueue *how)
{
    return jet_enqueue_marker_for(queue, type, 0, NULL, how);
}

#include "core/commands/marker_event.h"

static const struct jet_event_ops marker_ops = {0};

cl_int jet_enqueue_marker(cl_command_queue queue, cl_command_type type, const struct jet_enqueue *how)
{
    cl_event marker = jet_command_create(sizeof *marker, &marker_ops, queue, type);
    return marker ? jet_queue_enqueue(marker, how) : CL_OUT_OF_HOST_MEMORY;
}

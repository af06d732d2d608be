#include "core/commands/kernel_event.h"

cl_int jet_task_event_create(cl_command_queue queue, cl_kernel kernel, cl_event *event)
{
    const size_t one = 1;
    struct jet_range_request request = {.dimensions = 1, .global_size = &one, .local_size = &one};
    return jet_kernel_event_create(queue, kernel, CL_COMMAND_TASK, &request, event);
}

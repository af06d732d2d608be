#include "api/hardware_events.h"

cl_int jet_reply_kernel_events(const struct jet_info_reply *reply, cl_kernel kernel, cl_device_id device)
{
    cl_hardware_event_set_jetcl events;
    const cl_hardware_event_set_jetcl *by_argument;
    cl_int error = device->ops->find_events(kernel->context, jet_kernel_for_device(kernel, device), &events,
                                            &by_argument);
    return error == CL_SUCCESS ? jet_reply_bytes(reply, &events, sizeof events) : error;
}

cl_int jet_reply_argument_events(const struct jet_info_reply *reply, cl_kernel kernel, cl_uint index)
{
    cl_uint build = 0;
    while (!kernel->by_build[build])
        build++;
    cl_hardware_event_set_jetcl events;
    const cl_hardware_event_set_jetcl *by_argument;
    cl_int error = kernel->program->builds[build].device->ops->find_events(
        kernel->context, kernel->by_build[build], &events, &by_argument);
    return error == CL_SUCCESS ? jet_reply_bytes(reply, &by_argument[index], sizeof events) : error;
}

#include "core/constructor.h"

#include "core/commands/kernel_event.h"
#include "core/queue.h"

static cl_int run_task(cl_kernel kernel, cl_device_id device)
{
    cl_command_queue queue = jet_queue_create(kernel->context, device, 0, NULL, 0);
    if (!queue)
        return CL_OUT_OF_HOST_MEMORY;
    cl_event task;
    cl_int error = jet_task_event_create(queue, kernel, &task);
    if (error == CL_SUCCESS)
        error = jet_queue_enqueue(task, &(struct jet_enqueue){.blocking = true});
    jet_queue_release(queue);
    return error;
}

cl_int jet_run_constructor(cl_program program, cl_device_id device)
{
    cl_kernel kernel;
    cl_int error = jet_kernel_create(program, JET_CONSTRUCTOR, &kernel);
    if (error == CL_SUCCESS) {
        error = run_task(kernel, device);
        jet_kernel_release(kernel);
    }
    return error == CL_SUCCESS || error == CL_OUT_OF_HOST_MEMORY ? error : CL_OUT_OF_RESOURCES;
}

/* Enqueuing kernels, tasks and native kernels. */
#include "api/api.h"
#include "api/commands.h"
#include "api/enqueue.h"
#include "core/commands/kernel_event.h"
#include "core/commands/native_kernel_event.h"

cl_int jet_check_launch(cl_command_queue queue, cl_kernel kernel, const struct jet_enqueue *how)
{
    cl_int error = jet_check_enqueue(queue, how);
    if (error != CL_SUCCESS)
        return error;
    if (!jet_object_is(kernel, JET_KERNEL))
        return jet_refuse(queue->context, CL_INVALID_KERNEL, "%p is not a kernel", (void *)kernel);
    if (kernel->context != queue->context)
        return jet_refuse(queue->context, CL_INVALID_CONTEXT,
                          "kernel '%s' and the queue belong to different contexts", kernel->info->name);
    return CL_SUCCESS;
}

cl_int jet_api_enqueue_nd_range_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                       const size_t *offset, const size_t *global_size,
                                       const size_t *local_size, JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW(false);
    struct jet_range_request range = {dimensions, offset, global_size, local_size};
    cl_event command = NULL;
    cl_int error = jet_check_launch(queue, kernel, how);
    if (error == CL_SUCCESS)
        error = jet_kernel_event_create(queue, kernel, CL_COMMAND_NDRANGE_KERNEL, &range, &command);
    return error == CL_SUCCESS ? jet_queue_enqueue(command, how) : error;
}

cl_int jet_api_enqueue_task(cl_command_queue queue, cl_kernel kernel, JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW(false);
    cl_event command = NULL;
    cl_int error = jet_check_launch(queue, kernel, how);
    if (error == CL_SUCCESS)
        error = jet_task_event_create(queue, kernel, &command);
    return error == CL_SUCCESS ? jet_queue_enqueue(command, how) : error;
}

static cl_int check_native_call(cl_command_queue queue, const struct jet_native_call *call)
{
    cl_context context = queue->context;
    if (!call->function)
        return jet_refuse(context, CL_INVALID_VALUE, "the function is NULL");
    if ((call->args_size == 0) != (call->args == NULL))
        return jet_refuse(context, CL_INVALID_VALUE, "the arguments do not match their size of %zu",
                          call->args_size);
    if ((call->buffer_count == 0) != (call->buffers == NULL) ||
        (call->buffer_count == 0) != (call->locations == NULL))
        return jet_refuse(context, CL_INVALID_VALUE,
                          "the lists of buffers and locations do not match their count of %u",
                          call->buffer_count);

    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < call->buffer_count && error == CL_SUCCESS; i++) {
        if (!jet_range_fits((uintptr_t)call->locations[i] - (uintptr_t)call->args, sizeof(void *),
                            call->args_size))
            return jet_refuse(context, CL_INVALID_VALUE, "location %u lies outside the arguments", i);
        if (call->buffers[i])
            error = jet_check_buffer(queue, call->buffers[i]);
    }
    return error;
}

cl_int jet_api_enqueue_native_kernel(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *args,
                                     size_t args_size, cl_uint buffer_count, const cl_mem *buffers,
                                     const void **locations, JET_WAIT_PARAMETERS)
{
    const struct jet_enqueue *how = JET_HOW(false);
    struct jet_native_call call = {function, args, args_size, buffer_count, buffers, locations};
    cl_int error = jet_check_enqueue(queue, how);
    if (error == CL_SUCCESS)
        error = check_native_call(queue, &call);
    return error == CL_SUCCESS ? jet_enqueue_native_kernel(queue, &call, how) : error;
}

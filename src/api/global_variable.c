/* cl_intel_global_variable_access. */
#include "api/api.h"
#include "api/enqueue.h"
#include "core/commands/variable_event.h"

static cl_int enqueue(cl_command_queue queue, const struct jet_variable_transfer *transfer,
                      const struct jet_enqueue *how)
{
    cl_int error = jet_check_enqueue(queue, how);
    if (error != CL_SUCCESS)
        return error;
    if (!jet_object_is(transfer->program, JET_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (transfer->program->context != queue->context)
        return jet_refuse(queue->context, CL_INVALID_CONTEXT,
                          "the program and the queue belong to different contexts");
    if (!transfer->name || !transfer->host)
        return jet_refuse(queue->context, CL_INVALID_VALUE, "the variable's name or the pointer is NULL");
    return jet_enqueue_variable_transfer(queue, transfer, how);
}

cl_int jet_api_enqueue_read_global_variable(cl_command_queue queue, cl_program program, const char *name,
                                            cl_bool blocking, size_t size, size_t offset, void *target,
                                            JET_WAIT_PARAMETERS)
{
    struct jet_variable_transfer transfer = {program, name, offset, size, target, .writes = false};
    return enqueue(queue, &transfer, JET_HOW(blocking));
}

cl_int jet_api_enqueue_write_global_variable(cl_command_queue queue, cl_program program, const char *name,
                                             cl_bool blocking, size_t size, size_t offset, const void *source,
                                             JET_WAIT_PARAMETERS)
{
    struct jet_variable_transfer transfer = {program, name, offset, size, (void *)source, .writes = true};
    return enqueue(queue, &transfer, JET_HOW(blocking));
}

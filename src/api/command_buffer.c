/* Creating, finalizing and enqueuing command buffers, and asking about them. */
#include "api/command_buffer.h"

#include "api/api.h"
#include "api/enqueue.h"
#include "api/info.h"
#include "api/mutable_command.h"
#include "core/commands/graph_event.h"

#include <stdlib.h>
#include <string.h>

cl_int jet_read_bit_properties(cl_context context, const cl_properties *list, cl_properties flags_name,
                               cl_bitfield known_flags, cl_properties asserts_name,
                               struct jet_bit_properties *properties)
{
    *properties = (struct jet_bit_properties){0};
    if (!list)
        return CL_SUCCESS;

    bool has_asserts = false;
    size_t i = 0;
    for (; list[i] != 0; i += 2) {
        cl_bitfield known;
        if (list[i] == flags_name && !properties->has_flags) {
            properties->has_flags = true;
            properties->flags = list[i + 1];
            known = known_flags;
        } else if (list[i] == asserts_name && !has_asserts) {
            has_asserts = true;
            properties->asserts = list[i + 1];
            known = CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR;
        } else {
            return jet_refuse(context, CL_INVALID_VALUE, "the property %#lx is unknown or repeated", list[i]);
        }
        if (list[i + 1] & ~known)
            return jet_refuse(context, CL_INVALID_VALUE,
                              "the value %#lx of the property %#lx has an unknown bit", list[i + 1], list[i]);
    }
    properties->list_size = (i + 1) * sizeof *list;
    memcpy(properties->list, list, properties->list_size);
    return CL_SUCCESS;
}

static cl_command_buffer_khr create(cl_command_queue queue, const struct jet_bit_properties *properties)
{
    cl_command_buffer_khr buffer = calloc(1, sizeof *buffer);
    if (buffer)
        buffer->graph = jet_graph_create(queue);
    if (!buffer || !buffer->graph) {
        free(buffer);
        return NULL;
    }
    jet_object_init(&buffer->base, JET_COMMAND_BUFFER, queue);
    buffer->context = queue->context;
    buffer->properties = *properties;
    return buffer;
}

cl_command_buffer_khr jet_api_create_command_buffer(cl_uint queue_count, const cl_command_queue *queues,
                                                    const cl_command_buffer_properties_khr *list,
                                                    cl_int *errcode_ret)
{
    if (queue_count == 0 || !queues)
        return jet_failure(CL_INVALID_VALUE, errcode_ret);
    if (!jet_object_is(queues[0], JET_QUEUE))
        return jet_failure(CL_INVALID_COMMAND_QUEUE, errcode_ret);
    cl_context context = queues[0]->context;
    if (queue_count != 1)
        return jet_failure(
            jet_refuse(context, CL_INVALID_VALUE, "a command buffer has one queue, not %u", queue_count),
            errcode_ret);

    struct jet_bit_properties properties;
    cl_int error =
        jet_read_bit_properties(context, list, CL_COMMAND_BUFFER_FLAGS_KHR,
                                CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR,
                                CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, &properties);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);
    return jet_allocated(create(queues[0], &properties), errcode_ret);
}

cl_int jet_api_retain_command_buffer(cl_command_buffer_khr buffer)
{
    return jet_retain_checked(buffer, JET_COMMAND_BUFFER, CL_INVALID_COMMAND_BUFFER_KHR);
}

cl_int jet_api_release_command_buffer(cl_command_buffer_khr buffer)
{
    if (!jet_object_may_release(buffer, JET_COMMAND_BUFFER))
        return CL_INVALID_COMMAND_BUFFER_KHR;
    if (jet_object_drop(&buffer->base)) {
        jet_destroy_mutable_commands(buffer);
        jet_graph_destroy(buffer->graph);
        jet_object_free(buffer);
    }
    return CL_SUCCESS;
}

cl_command_buffer_state_khr jet_command_buffer_state(cl_command_buffer_khr buffer)
{
    struct jet_graph *graph = buffer->graph;
    cl_command_buffer_state_khr state = CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
    jet_long_lock(&graph->lock);
    if (graph->is_final)
        state = graph->empty_count > 0 ? CL_COMMAND_BUFFER_STATE_FINALIZED_KHR
                                       : CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
    jet_long_unlock(&graph->lock);
    return state;
}

cl_int jet_api_finalize_command_buffer(cl_command_buffer_khr buffer)
{
    if (!jet_object_is(buffer, JET_COMMAND_BUFFER))
        return CL_INVALID_COMMAND_BUFFER_KHR;
    if (jet_command_buffer_state(buffer) != CL_COMMAND_BUFFER_STATE_RECORDING_KHR)
        return jet_refuse(buffer->context, CL_INVALID_OPERATION, "the command buffer is finalized already");
    return jet_graph_finalize(buffer->graph);
}

/* Every set of queue properties suits a command buffer. */
static cl_int check_substitute(cl_command_buffer_khr buffer, cl_uint count, const cl_command_queue *queues)
{
    cl_context context = buffer->context;
    if (count != 1 || !queues)
        return jet_refuse(context, CL_INVALID_VALUE,
                          "a command buffer takes a list of one queue or no list, not %u queues at %p", count,
                          (const void *)queues);
    if (!jet_object_is(queues[0], JET_QUEUE))
        return jet_refuse(context, CL_INVALID_COMMAND_QUEUE, "%p is not a queue", (void *)queues[0]);
    if (queues[0]->device != buffer->graph->queue->device)
        return jet_refuse(context, CL_INVALID_DEVICE, "the command buffer was recorded for another device");
    if (queues[0]->context != context)
        return jet_refuse(context, CL_INVALID_CONTEXT,
                          "the command buffer and the queue belong to different contexts");
    return CL_SUCCESS;
}

cl_int jet_api_enqueue_command_buffer(cl_uint queue_count, cl_command_queue *queues,
                                      cl_command_buffer_khr buffer, JET_WAIT_PARAMETERS)
{
    if (!jet_object_is(buffer, JET_COMMAND_BUFFER))
        return CL_INVALID_COMMAND_BUFFER_KHR;
    cl_command_buffer_state_khr state = jet_command_buffer_state(buffer);
    if (state != CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR)
        return jet_refuse(buffer->context, CL_INVALID_OPERATION, "the command buffer %s",
                          state == CL_COMMAND_BUFFER_STATE_RECORDING_KHR
                              ? "has not been finalized"
                              : "has a kernel whose arguments are not all set");
    cl_int error = queues || queue_count > 0 ? check_substitute(buffer, queue_count, queues) : CL_SUCCESS;
    if (error == CL_SUCCESS)
        error = jet_check_wait_list(buffer->context, wait_count, wait_list);
    if (error != CL_SUCCESS)
        return error;
    return jet_graph_submit(buffer->graph, queues ? queues[0] : buffer->graph->queue,
                            CL_COMMAND_COMMAND_BUFFER_KHR, JET_HOW(false));
}

cl_int jet_api_get_command_buffer_info(cl_command_buffer_khr buffer, cl_command_buffer_info_khr param,
                                       size_t size, void *value, size_t *size_ret)
{
    if (!jet_object_is(buffer, JET_COMMAND_BUFFER))
        return CL_INVALID_COMMAND_BUFFER_KHR;

    struct jet_info_reply reply = {buffer->context, size, value, size_ret};
    switch (param) {
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR:
        return JET_REPLY(&reply, cl_uint, 1);
    case CL_COMMAND_BUFFER_QUEUES_KHR:
        return JET_REPLY(&reply, cl_command_queue, buffer->graph->queue);
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
        return JET_REPLY(&reply, cl_uint, jet_reference_count(buffer));
    case CL_COMMAND_BUFFER_STATE_KHR:
        return JET_REPLY(&reply, cl_command_buffer_state_khr, jet_command_buffer_state(buffer));
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
        return jet_reply_bytes(&reply, buffer->properties.list, buffer->properties.list_size);
    case CL_COMMAND_BUFFER_CONTEXT_KHR:
        return JET_REPLY(&reply, cl_context, buffer->context);
    default:
        return jet_reply_unknown(&reply, param);
    }
}

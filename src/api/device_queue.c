#include "api/device_queue.h"
#include "api/api.h"

cl_int jet_reply_for_device_queue(const struct jet_info_reply *reply, struct jet_device_queue *queue,
                                  cl_command_queue_info param)
{
    static const struct jet_info_field fields[] = {
        JET_INFO_VALUE(CL_QUEUE_CONTEXT, struct jet_device_queue, context),
        JET_INFO_VALUE(CL_QUEUE_DEVICE, struct jet_device_queue, device),
        JET_INFO_VALUE(CL_QUEUE_PROPERTIES, struct jet_device_queue, properties),
        JET_INFO_VALUE(CL_QUEUE_SIZE, struct jet_device_queue, size),
        JET_INFO_LIST(CL_QUEUE_PROPERTIES_ARRAY, struct jet_device_queue, property_list, property_list_size),
    };
    switch (param) {
    case CL_QUEUE_REFERENCE_COUNT:
        return JET_REPLY(reply, cl_uint, jet_reference_count(queue));
    case CL_QUEUE_DEVICE_DEFAULT:
        return JET_REPLY(reply, cl_command_queue,
                         (cl_command_queue)jet_default_queue(queue->context, queue->device));
    default:
        return jet_info_lookup(reply, param, queue, fields, JET_COUNT(fields));
    }
}

cl_int jet_api_set_default_device_command_queue(cl_context context, cl_device_id device,
                                                cl_command_queue handle)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!jet_context_has_device(context, device))
        return jet_refuse(context, CL_INVALID_DEVICE, "the device is not one of the context's");
    struct jet_device_queue *queue = jet_as_device_queue(handle);
    if (!jet_object_is(handle, JET_DEVICE_QUEUE) || queue->context != context || queue->device != device)
        return jet_refuse(context, CL_INVALID_COMMAND_QUEUE,
                          "the default must be a queue on that device, in that context");
    jet_make_default_queue(queue);
    return CL_SUCCESS;
}

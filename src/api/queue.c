#include "core/queue.h"
#include "api/api.h"
#include "api/device_queue.h"
#include "api/info.h"
#include "core/callbacks.h"

enum {
    DEVICE_QUEUE_PROPERTIES = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
};

static cl_int check_owners(cl_context context, cl_device_id device)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!jet_context_has_device(context, device))
        return jet_refuse(context, CL_INVALID_DEVICE, "the device is not one of the context's");
    return CL_SUCCESS;
}

static bool is_for_device(cl_command_queue_properties bits)
{
    const cl_command_queue_properties needed = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return (bits & needed) == needed &&
           !(bits & ~(cl_command_queue_properties)(JET_QUEUE_PROPERTIES | DEVICE_QUEUE_PROPERTIES));
}

/* For a queue of the host. */
static cl_int check_property_bits(cl_context context, cl_command_queue_properties bits)
{
    if (!(bits & ~(cl_command_queue_properties)JET_QUEUE_PROPERTIES))
        return CL_SUCCESS;
    if (is_for_device(bits))
        return jet_refuse(context, CL_INVALID_QUEUE_PROPERTIES,
                          "only clCreateCommandQueueWithProperties makes a queue on the device");
    return jet_refuse(context, CL_INVALID_VALUE, "%#lx is not a valid set of queue properties", bits);
}

/* Sets `size` to the list's size in bytes. */
static cl_int read_property_list(cl_context context, const cl_queue_properties *list,
                                 cl_command_queue_properties *bits, cl_uint *queue_size, size_t *size)
{
    bool has_bits = false;
    bool has_queue_size = false;
    size_t i = 0;
    for (; list[i] != 0; i += 2) {
        if (list[i] == CL_QUEUE_PROPERTIES && !has_bits) {
            has_bits = true;
            *bits = list[i + 1];
        } else if (list[i] == CL_QUEUE_SIZE && !has_queue_size) {
            has_queue_size = true;
            if (list[i + 1] > JET_DEVICE_QUEUE_SIZE)
                return jet_refuse(context, CL_INVALID_VALUE, "CL_QUEUE_SIZE is %lu, above the limit of %d",
                                  list[i + 1], JET_DEVICE_QUEUE_SIZE);
            *queue_size = (cl_uint)list[i + 1];
        } else {
            return jet_refuse(context, CL_INVALID_VALUE, "the queue property %#lx is unknown or repeated",
                              list[i]);
        }
    }
    if (has_queue_size && !(*bits & CL_QUEUE_ON_DEVICE))
        return jet_refuse(context, CL_INVALID_VALUE, "CL_QUEUE_SIZE is only for queues on the device");
    *size = (i + 1) * sizeof *list;
    return CL_SUCCESS;
}

static cl_command_queue create(cl_context context, cl_device_id device, cl_command_queue_properties bits,
                               const cl_queue_properties *list, cl_int *errcode_ret)
{
    size_t list_size = 0;
    cl_uint queue_size = JET_DEVICE_QUEUE_SIZE;
    cl_int error = check_owners(context, device);
    if (error == CL_SUCCESS && list)
        error = read_property_list(context, list, &bits, &queue_size, &list_size);
    if (error == CL_SUCCESS && list && is_for_device(bits)) {
        struct jet_device_queue model = {.context = context,
                                         .device = device,
                                         .properties = bits,
                                         .size = queue_size,
                                         .property_list = (cl_queue_properties *)list,
                                         .property_list_size = list_size};
        return jet_allocated(jet_device_queue_create(&model), errcode_ret);
    }
    if (error == CL_SUCCESS)
        error = check_property_bits(context, bits);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);
    return jet_allocated(jet_queue_create(context, device, bits, list, list_size), errcode_ret);
}

cl_command_queue jet_api_create_command_queue(cl_context context, cl_device_id device,
                                              cl_command_queue_properties properties, cl_int *errcode_ret)
{
    return create(context, device, properties, NULL, errcode_ret);
}

cl_command_queue jet_api_create_command_queue_with_properties(cl_context context, cl_device_id device,
                                                              const cl_queue_properties *properties,
                                                              cl_int *errcode_ret)
{
    return create(context, device, 0, properties, errcode_ret);
}

static enum jet_object_kind kind_of(cl_command_queue queue)
{
    return jet_as_device_queue(queue) ? JET_DEVICE_QUEUE : JET_QUEUE;
}

cl_int jet_api_retain_command_queue(cl_command_queue queue)
{
    return jet_retain_checked(queue, kind_of(queue), CL_INVALID_COMMAND_QUEUE);
}

cl_int jet_api_release_command_queue(cl_command_queue queue)
{
    if (!jet_object_may_release(queue, kind_of(queue)))
        return CL_INVALID_COMMAND_QUEUE;
    if (jet_as_device_queue(queue))
        jet_device_queue_release(jet_as_device_queue(queue));
    else
        jet_queue_release(queue);
    return CL_SUCCESS;
}

cl_int jet_api_get_command_queue_info(cl_command_queue queue, cl_command_queue_info param, size_t size,
                                      void *value, size_t *size_ret)
{
    static const struct jet_info_field fields[] = {
        JET_INFO_VALUE(CL_QUEUE_CONTEXT, struct _cl_command_queue, context),
        JET_INFO_VALUE(CL_QUEUE_DEVICE, struct _cl_command_queue, device),
        JET_INFO_LIST(CL_QUEUE_PROPERTIES_ARRAY, struct _cl_command_queue, property_list, property_list_size),
    };
    struct jet_device_queue *on_device = jet_as_device_queue(queue);
    if (on_device)
        return jet_reply_for_device_queue(&(struct jet_info_reply){on_device->context, size, value, size_ret},
                                          on_device, param);
    if (!jet_object_is(queue, JET_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;

    struct jet_info_reply reply = {queue->context, size, value, size_ret};
    switch (param) {
    case CL_QUEUE_REFERENCE_COUNT:
        return JET_REPLY(&reply, cl_uint, jet_reference_count(queue));
    case CL_QUEUE_PROPERTIES:
        return JET_REPLY(&reply, cl_command_queue_properties, atomic_load(&queue->properties));
    case CL_QUEUE_DEVICE_DEFAULT:
        return JET_REPLY(&reply, cl_command_queue,
                         (cl_command_queue)jet_default_queue(queue->context, queue->device));
    case CL_QUEUE_SIZE:
        return jet_refuse(queue->context, CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    default:
        return jet_info_lookup(&reply, param, queue, fields, JET_COUNT(fields));
    }
}

cl_int jet_api_set_command_queue_property(cl_command_queue queue, cl_command_queue_properties properties,
                                          cl_bool enable, cl_command_queue_properties *old_properties)
{
    if (!jet_object_is(queue, JET_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    cl_int error = check_property_bits(queue->context, properties);
    if (error != CL_SUCCESS)
        return error;

    cl_command_queue_properties old = atomic_load(&queue->properties);
    cl_command_queue_properties changed = enable ? old | properties : old & ~properties;
    if ((old ^ changed) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        error = jet_queue_finish(queue);
    if (error != CL_SUCCESS)
        return error;
    atomic_store(&queue->properties, changed);
    if (old_properties)
        *old_properties = old;
    return CL_SUCCESS;
}

cl_int jet_api_flush(cl_command_queue queue)
{
    return jet_object_is(queue, JET_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int jet_api_finish(cl_command_queue queue)
{
    if (!jet_object_is(queue, JET_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    cl_int error = jet_queue_finish(queue);
    jet_callbacks_linger();
    return error;
}

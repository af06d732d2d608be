/* cl_khr_semaphore. */
#include "core/semaphore.h"

#include "api/api.h"
#include "api/enqueue.h"
#include "api/info.h"

struct request {
    bool has_type;
    cl_device_id device; /* NULL if none is listed */
    size_t length;       /* of the properties, without the closing 0 */
};

static cl_int read_device_list(cl_context context, const cl_semaphore_properties_khr *list,
                               cl_device_id *device)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (list[0] == (uintptr_t)context->devices[i] && list[1] == CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR)
            *device = context->devices[i];
    return *device ? CL_SUCCESS
                   : jet_refuse(context, CL_INVALID_DEVICE,
                                "the semaphore's list of devices is not exactly one of the context's");
}

static cl_int read_properties(cl_context context, const cl_semaphore_properties_khr *properties,
                              struct request *request)
{
    while (properties && properties[request->length] != 0) {
        const cl_semaphore_properties_khr *property = &properties[request->length];
        if (property[0] == CL_SEMAPHORE_TYPE_KHR && !request->has_type &&
            property[1] == CL_SEMAPHORE_TYPE_BINARY_KHR) {
            request->has_type = true;
            request->length += 2;
        } else if (property[0] == CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR && !request->device) {
            cl_int error = read_device_list(context, &property[1], &request->device);
            if (error != CL_SUCCESS)
                return error;
            request->length += 3;
        } else {
            return jet_refuse(context, CL_INVALID_PROPERTY,
                              "the semaphore property %#lx is unknown, repeated or has a bad value",
                              property[0]);
        }
    }
    if (!request->has_type)
        return jet_refuse(context, CL_INVALID_VALUE, "a semaphore needs the property CL_SEMAPHORE_TYPE_KHR");
    if (!request->device && context->device_count > 1)
        return jet_refuse(context, CL_INVALID_PROPERTY,
                          "with several devices, a semaphore needs CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR");
    return CL_SUCCESS;
}

cl_semaphore_khr jet_api_create_semaphore(cl_context context, const cl_semaphore_properties_khr *properties,
                                          cl_int *errcode_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
    struct request request = {0};
    cl_int error = read_properties(context, properties, &request);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);
    return jet_allocated(jet_semaphore_create(context, request.device ?: context->devices[0], properties,
                                              (request.length + 1) * sizeof *properties),
                         errcode_ret);
}

cl_int jet_api_retain_semaphore(cl_semaphore_khr semaphore)
{
    return jet_retain_checked(semaphore, JET_SEMAPHORE, CL_INVALID_SEMAPHORE_KHR);
}

cl_int jet_api_release_semaphore(cl_semaphore_khr semaphore)
{
    if (!jet_object_may_release(semaphore, JET_SEMAPHORE))
        return CL_INVALID_SEMAPHORE_KHR;
    jet_semaphore_release(semaphore);
    return CL_SUCCESS;
}

static cl_int check_semaphore(cl_command_queue queue, cl_semaphore_khr semaphore)
{
    if (!jet_object_is(semaphore, JET_SEMAPHORE))
        return jet_refuse(queue->context, CL_INVALID_SEMAPHORE_KHR, "%p is not a semaphore",
                          (void *)semaphore);
    if (semaphore->context != queue->context)
        return jet_refuse(queue->context, CL_INVALID_CONTEXT,
                          "the semaphore and the queue belong to different contexts");
    if (semaphore->device != queue->device && queue->context->device_count > 1)
        return jet_refuse(queue->context, CL_INVALID_COMMAND_QUEUE,
                          "the semaphore is for another device than the queue's");
    return CL_SUCCESS;
}

static cl_int enqueue(cl_command_queue queue, cl_command_type type, cl_uint count,
                      const cl_semaphore_khr *semaphores, const struct jet_enqueue *how)
{
    cl_int error = jet_check_enqueue(queue, how);
    if (error != CL_SUCCESS)
        return error;
    if (count == 0 || !semaphores)
        return jet_refuse(queue->context, CL_INVALID_VALUE, "the list of semaphores is empty");
    for (cl_uint i = 0; i < count; i++)
        if ((error = check_semaphore(queue, semaphores[i])) != CL_SUCCESS)
            return error;
    for (cl_uint i = 0; i < how->wait_count; i++)
        if (how->wait_list[i]->status < 0)
            return jet_refuse(queue->context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                              "event %u of the wait list has failed", i);
    return jet_enqueue_semaphores(queue, type, count, semaphores, how);
}

cl_int jet_api_enqueue_signal_semaphores(cl_command_queue queue, cl_uint count,
                                         const cl_semaphore_khr *semaphores,
                                         const cl_semaphore_payload_khr *payloads, JET_WAIT_PARAMETERS)
{
    (void)payloads; /* a binary semaphore takes none */
    return enqueue(queue, CL_COMMAND_SEMAPHORE_SIGNAL_KHR, count, semaphores, JET_HOW(false));
}

cl_int jet_api_enqueue_wait_semaphores(cl_command_queue queue, cl_uint count,
                                       const cl_semaphore_khr *semaphores,
                                       const cl_semaphore_payload_khr *payloads, JET_WAIT_PARAMETERS)
{
    (void)payloads;
    return enqueue(queue, CL_COMMAND_SEMAPHORE_WAIT_KHR, count, semaphores, JET_HOW(false));
}

cl_int jet_api_get_semaphore_info(cl_semaphore_khr semaphore, cl_semaphore_info_khr param, size_t size,
                                  void *value, size_t *size_ret)
{
    if (!jet_object_is(semaphore, JET_SEMAPHORE))
        return CL_INVALID_SEMAPHORE_KHR;

    struct jet_info_reply reply = {semaphore->context, size, value, size_ret};
    switch (param) {
    case CL_SEMAPHORE_CONTEXT_KHR:
        return JET_REPLY(&reply, cl_context, semaphore->context);
    case CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR:
        return JET_REPLY(&reply, cl_device_id, semaphore->device);
    case CL_SEMAPHORE_REFERENCE_COUNT_KHR:
        return JET_REPLY(&reply, cl_uint, jet_reference_count(semaphore));
    case CL_SEMAPHORE_PROPERTIES_KHR:
        return jet_reply_bytes(&reply, semaphore->properties, semaphore->properties_size);
    case CL_SEMAPHORE_TYPE_KHR:
        return JET_REPLY(&reply, cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR);
    case CL_SEMAPHORE_PAYLOAD_KHR:
        return JET_REPLY(&reply, cl_semaphore_payload_khr, semaphore->level > 0);
    default:
        return jet_reply_unknown(&reply, param);
    }
}

/* Of cl_khr_external_semaphore, which JetCL lacks. Some programs want its address before they use any
 * semaphore. */
cl_int
jet_api_get_semaphore_handle(cl_semaphore_khr semaphore, cl_device_id device,
                             cl_external_semaphore_handle_type_khr type, size_t size, void *handle,
                             size_t *size_ret) // NOLINT(readability-non-const-parameter): Khronos's type
{
    (void)device, (void)size, (void)handle, (void)size_ret;
    if (!jet_object_is(semaphore, JET_SEMAPHORE))
        return CL_INVALID_SEMAPHORE_KHR;
    return jet_refuse(semaphore->context, CL_INVALID_VALUE,
                      "the semaphore has no handle of type %#x, as none can be exported", type);
}

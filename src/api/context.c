#include "api/api.h"
#include "api/info.h"
#include "core/platform.h"

/* What the application passes to both ways of creating a context. */
struct context_request {
    const cl_context_properties *properties;
    size_t properties_size;
    jet_notify_fn notify;
    void *user_data;
};

/* As jet_refuse, for when there is no context yet. */
static cl_int refuse(const struct context_request *request, cl_int code, const char *reason)
{
    jet_log_reason(reason);
    if (request->notify)
        request->notify(reason, NULL, 0, request->user_data);
    return code;
}

static cl_int check_request(struct context_request *request)
{
    if (!request->notify && request->user_data)
        return CL_INVALID_VALUE;
    const cl_context_properties *list = request->properties;
    if (!list)
        return CL_SUCCESS;

    size_t i = 0;
    for (; list[i] != 0; i += 2) {
        for (size_t earlier = 0; earlier < i; earlier += 2)
            if (list[earlier] == list[i])
                return refuse(request, CL_INVALID_PROPERTY, "a context property is given twice");
        if (list[i] == CL_CONTEXT_PLATFORM) {
            if (list[i + 1] != (cl_context_properties)jet_platform())
                return refuse(request, CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM is not this platform");
        } else if (list[i] == CL_CONTEXT_INTEROP_USER_SYNC) {
            if (list[i + 1] != CL_TRUE && list[i + 1] != CL_FALSE)
                return refuse(request, CL_INVALID_PROPERTY, "CL_CONTEXT_INTEROP_USER_SYNC is not a cl_bool");
        } else {
            return refuse(request, CL_INVALID_PROPERTY, "a context property is not supported");
        }
    }
    request->properties_size = (i + 1) * sizeof *list;
    return CL_SUCCESS;
}

cl_context jet_api_create_context(const cl_context_properties *properties, cl_uint device_count,
                                  const cl_device_id *devices, jet_notify_fn notify, void *user_data,
                                  cl_int *errcode_ret)
{
    struct context_request request = {.properties = properties, .notify = notify, .user_data = user_data};
    cl_int error = check_request(&request);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);
    if (!devices || device_count == 0)
        return jet_failure(refuse(&request, CL_INVALID_VALUE, "a context needs a device"), errcode_ret);
    for (cl_uint i = 0; i < device_count; i++)
        if (!jet_object_is(devices[i], JET_DEVICE))
            return jet_failure(
                refuse(&request, CL_INVALID_DEVICE, "the list of devices holds something else"), errcode_ret);
    return jet_allocated(
        jet_context_create(properties, request.properties_size, devices, device_count, notify, user_data),
        errcode_ret);
}

cl_context jet_api_create_context_from_type(const cl_context_properties *properties, cl_device_type type,
                                            jet_notify_fn notify, void *user_data, cl_int *errcode_ret)
{
    struct context_request request = {.properties = properties, .notify = notify, .user_data = user_data};
    cl_device_id device = NULL;
    cl_int error = check_request(&request);
    if (error == CL_SUCCESS)
        error = jet_api_get_device_ids(jet_platform(), type, 1, &device, NULL);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);
    return jet_api_create_context(properties, 1, &device, notify, user_data, errcode_ret);
}

cl_int jet_api_retain_context(cl_context context)
{
    return jet_retain_checked(context, JET_CONTEXT, CL_INVALID_CONTEXT);
}

cl_int jet_api_release_context(cl_context context)
{
    if (!jet_object_may_release(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    jet_context_release(context);
    return CL_SUCCESS;
}

cl_int jet_api_get_context_info(cl_context context, cl_context_info param, size_t size, void *value,
                                size_t *size_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;

    struct jet_info_reply reply = {context, size, value, size_ret};
    switch (param) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return JET_REPLY(&reply, cl_uint, jet_reference_count(context));
    case CL_CONTEXT_NUM_DEVICES:
        return JET_REPLY(&reply, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return jet_reply_bytes(&reply, (const void *)context->devices,
                               context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return jet_reply_bytes(&reply, context->properties, context->properties_size);
    default:
        return jet_reply_unknown(&reply, param);
    }
}

cl_int jet_api_set_context_destructor_callback(cl_context context,
                                               void(CL_CALLBACK *notify)(cl_context, void *), void *user_data)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!notify)
        return jet_refuse(context, CL_INVALID_VALUE, "the callback is NULL");
    return jet_destructors_add(&context->destructors, (jet_destructor_fn)notify, user_data);
}

#include "core/context.h"

#include "core/device.h"
#include "core/log.h"
#include "support/bytes.h"

#include <stdlib.h>
#include <string.h>

cl_context jet_context_create(const cl_context_properties *properties, size_t properties_size,
                              const cl_device_id *devices, cl_uint device_count, jet_notify_fn notify,
                              void *notify_data)
{
    cl_context context = calloc(1, sizeof *context + device_count * sizeof(cl_device_id));
    if (!context)
        return NULL;
    if (properties_size > 0) {
        context->properties = malloc(properties_size);
        if (!context->properties) {
            free(context);
            return NULL;
        }
        memcpy(context->properties, properties, properties_size);
        context->properties_size = properties_size;
    }
    jet_object_init(&context->base, JET_CONTEXT, devices[0]);
    context->notify = notify;
    context->notify_data = notify_data;
    for (cl_uint i = 0; i < device_count; i++) {
        if (jet_context_has_device(context, devices[i]))
            continue;
        jet_device_retain(devices[i]);
        context->devices[context->device_count++] = devices[i];
    }
    return context;
}

static void destroy(void *handle)
{
    cl_context context = handle;
    for (cl_uint i = 0; i < context->device_count; i++)
        jet_device_release(context->devices[i]);
    jet_lock_finish(&context->lock);
    free(context->properties);
    jet_object_free(context);
}

void jet_context_release(cl_context context)
{
    if (jet_object_drop(&context->base))
        jet_destructors_run(&context->destructors, context, destroy);
}

bool jet_context_has_device(cl_context context, cl_device_id device)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (context->devices[i] == device)
            return true;
    return false;
}

void jet_notify(cl_context context, const char *text)
{
    if (context && context->notify)
        context->notify(text, NULL, 0, context->notify_data);
}

cl_int jet_refuse(cl_context context, cl_int code, const char *format, ...)
{
    if (!jet_is_logging && !(context && context->notify))
        return code;

    struct jet_bytes reason = {0};
    va_list arguments;
    va_start(arguments, format);
    jet_bytes_vprintf(&reason, format, arguments);
    va_end(arguments);
    const char *text = reason.out_of_memory ? format : jet_bytes_text(&reason);
    jet_log_reason(text);
    jet_notify(context, text);
    jet_bytes_free(&reason);
    return code;
}

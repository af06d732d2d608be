/* The entry points of cl_jetcl_tools. */
#include "api/command_buffer.h"
#include "api/extension_functions.h"
#include "api/info.h"
#include "core/device.h"
#include "core/graph.h"
#include "tools/dot.h"
#include "tools/notice_text.h"
#include "tools/notices.h"
#include "tools/subscriptions.h"

#include <stdlib.h>

cl_int jet_api_subscribe(cl_platform_id platform, cl_notice_kind_jetcl kinds,
                         cl_notice_callback_jetcl callback, void *user_data,
                         cl_subscription_jetcl *subscription_ret)
{
    if (!jet_object_is(platform, JET_PLATFORM))
        return CL_INVALID_PLATFORM;
    if (kinds == 0 || (kinds & ~(cl_notice_kind_jetcl)CL_NOTICE_ALL_JETCL) || !callback)
        return CL_INVALID_VALUE;
    return jet_subscribe(kinds, callback, user_data, subscription_ret) ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

cl_int jet_api_unsubscribe(cl_platform_id platform, cl_subscription_jetcl subscription)
{
    if (!jet_object_is(platform, JET_PLATFORM))
        return CL_INVALID_PLATFORM;
    return jet_unsubscribe(subscription) ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int jet_api_get_object_id(void *object, cl_ulong *id_ret)
{
    if (!id_ret)
        return CL_INVALID_VALUE;
    if (jet_object_is(object, JET_DEVICE))
        *id_ret = ((cl_device_id)object)->id;
    else if (jet_object_is(object, JET_QUEUE))
        *id_ret = ((cl_command_queue)object)->id;
    else if (jet_object_is(object, JET_EVENT))
        *id_ret = ((cl_event)object)->id;
    else if (jet_object_is(object, JET_COMMAND_BUFFER))
        *id_ret = ((cl_command_buffer_khr)object)->graph->id;
    else
        return CL_INVALID_VALUE;
    return CL_SUCCESS;
}

static cl_int reply_and_free(const struct jet_info_reply *reply, struct jet_bytes *text)
{
    cl_int error =
        text->out_of_memory ? CL_OUT_OF_HOST_MEMORY : jet_reply_string(reply, jet_bytes_text(text));
    jet_bytes_free(text);
    return error;
}

cl_int jet_api_get_notice_text(const cl_notice_jetcl *notice, size_t text_size, char *text,
                               size_t *text_size_ret)
{
    struct jet_bytes line = {0};
    if (!notice || !jet_append_notice(&line, notice))
        return CL_INVALID_VALUE;
    return reply_and_free(&(struct jet_info_reply){NULL, text_size, text, text_size_ret}, &line);
}

cl_int jet_api_get_command_buffer_dot(cl_command_buffer_khr command_buffer, size_t text_size, char *text,
                                      size_t *text_size_ret)
{
    if (!jet_object_is(command_buffer, JET_COMMAND_BUFFER))
        return CL_INVALID_COMMAND_BUFFER_KHR;

    struct jet_graph *graph = command_buffer->graph;
    struct jet_bytes dot = {0};
    jet_long_lock(&graph->lock);
    cl_graph_notice_jetcl whole = jet_describe_graph(graph);
    jet_append_dot(&dot, &whole);
    jet_long_unlock(&graph->lock);
    free((void *)whole.nodes);
    return reply_and_free(&(struct jet_info_reply){graph->queue->context, text_size, text, text_size_ret},
                          &dot);
}

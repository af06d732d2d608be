/* Events, and the commands that only order others. */
#include "api/api.h"
#include "api/enqueue.h"
#include "api/info.h"
#include "core/callbacks.h"
#include "core/commands/marker_event.h"
#include "core/event_callbacks.h"

cl_event jet_api_create_user_event(cl_context context, cl_int *errcode_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
    return jet_allocated(jet_user_event_create(context), errcode_ret);
}

cl_int jet_api_set_user_event_status(cl_event event, cl_int status)
{
    if (!jet_object_is(event, JET_EVENT))
        return CL_INVALID_EVENT;
    if (event->command_type != CL_COMMAND_USER)
        return jet_refuse(event->context, CL_INVALID_EVENT, "the event is not a user event");
    if (status > CL_COMPLETE)
        return jet_refuse(event->context, CL_INVALID_VALUE, "status %d is neither CL_COMPLETE nor an error",
                          status);
    if (!jet_user_event_finish(event, status))
        return jet_refuse(event->context, CL_INVALID_OPERATION,
                          "the user event's status has been set before");
    return CL_SUCCESS;
}

cl_int jet_api_retain_event(cl_event event)
{
    return jet_retain_checked(event, JET_EVENT, CL_INVALID_EVENT);
}

cl_int jet_api_release_event(cl_event event)
{
    if (!jet_object_may_release(event, JET_EVENT))
        return CL_INVALID_EVENT;
    jet_event_release(event);
    return CL_SUCCESS;
}

/* A list of events to wait for, which unlike a command's wait list cannot be empty. */
static cl_int check_events(cl_context context, cl_uint count, const cl_event *events)
{
    if (count == 0 || !events)
        return jet_refuse(context, CL_INVALID_VALUE, "there are no events to wait for");
    if (!context && !jet_object_is(events[0], JET_EVENT))
        return CL_INVALID_EVENT;
    cl_int error = jet_check_wait_list(context ? context : events[0]->context, count, events);
    return error == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : error;
}

cl_int jet_api_wait_for_events(cl_uint count, const cl_event *events)
{
    cl_int error = check_events(NULL, count, events);
    if (error != CL_SUCCESS)
        return error;
    /* A callback may release the application's references meanwhile. */
    for (cl_uint i = 0; i < count; i++)
        jet_retain(events[i]);
    /* The last is most often the newest, and waiting for it leaves nothing to wait for. */
    for (cl_uint i = count; i-- > 0;) {
        if (jet_event_wait(events[i]) != CL_COMPLETE)
            error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        JET_IF_CHECKING(jet_note_seen(events[i]));
        cl_int loss =
            events[i]->queue ? jet_queue_report_loss(events[i]->queue, events[i]->sequence) : CL_SUCCESS;
        if (error == CL_SUCCESS)
            error = loss;
        jet_event_release(events[i]);
    }
    jet_callbacks_linger();
    return error;
}

cl_int jet_api_set_event_callback(cl_event event, cl_int status, jet_event_callback_fn notify,
                                  void *user_data)
{
    if (!jet_object_is(event, JET_EVENT))
        return CL_INVALID_EVENT;
    if (!notify)
        return jet_refuse(event->context, CL_INVALID_VALUE, "the callback is NULL");
    if (status != CL_SUBMITTED && status != CL_RUNNING && status != CL_COMPLETE)
        return jet_refuse(event->context, CL_INVALID_VALUE, "there are no callbacks for status %d", status);
    JET_IF_CHECKING(jet_note_callback(event));
    return jet_event_add_callback(event, status, notify, user_data);
}

cl_int jet_api_get_event_info(cl_event event, cl_event_info param, size_t size, void *value, size_t *size_ret)
{
    static const struct jet_info_field fields[] = {
        JET_INFO_VALUE(CL_EVENT_COMMAND_QUEUE, struct _cl_event, queue),
        JET_INFO_VALUE(CL_EVENT_CONTEXT, struct _cl_event, context),
        JET_INFO_VALUE(CL_EVENT_COMMAND_TYPE, struct _cl_event, command_type),
    };
    if (!jet_object_is(event, JET_EVENT))
        return CL_INVALID_EVENT;

    struct jet_info_reply reply = {event->context, size, value, size_ret};
    switch (param) {
    case CL_EVENT_COMMAND_EXECUTION_STATUS: {
        cl_int status = atomic_load(&event->status);
        JET_IF_CHECKING(jet_note_seen(event));
        return JET_REPLY(&reply, cl_int, status);
    }
    case CL_EVENT_REFERENCE_COUNT:
        return JET_REPLY(&reply, cl_uint, jet_reference_count(event));
    default:
        return jet_info_lookup(&reply, param, event, fields, JET_COUNT(fields));
    }
}

cl_int jet_api_get_event_profiling_info(cl_event event, cl_profiling_info param, size_t size, void *value,
                                        size_t *size_ret)
{
    static const struct jet_info_field fields[] = {
        JET_INFO_VALUE(CL_PROFILING_COMMAND_QUEUED, struct _cl_event, times[JET_TIME_QUEUED]),
        JET_INFO_VALUE(CL_PROFILING_COMMAND_SUBMIT, struct _cl_event, times[JET_TIME_SUBMITTED]),
        JET_INFO_VALUE(CL_PROFILING_COMMAND_START, struct _cl_event, times[JET_TIME_STARTED]),
        JET_INFO_VALUE(CL_PROFILING_COMMAND_COMPLETE, struct _cl_event, times[JET_TIME_ENDED]),
    };
    if (!jet_object_is(event, JET_EVENT))
        return CL_INVALID_EVENT;
    if (!event->profiled)
        return jet_refuse(event->context, CL_PROFILING_INFO_NOT_AVAILABLE,
                          "the event is not from a queue with CL_QUEUE_PROFILING_ENABLE");
    if (atomic_load(&event->status) != CL_COMPLETE)
        return jet_refuse(event->context, CL_PROFILING_INFO_NOT_AVAILABLE, "the command has not completed");
    JET_IF_CHECKING(jet_note_seen(event));

    struct jet_info_reply reply = {event->context, size, value, size_ret};
    if (param == CL_PROFILING_COMMAND_END)
        return JET_REPLY(&reply, cl_ulong, event->times[JET_TIME_WORK_ENDED] ?: event->times[JET_TIME_ENDED]);
    return jet_info_lookup(&reply, param, event, fields, JET_COUNT(fields));
}

static cl_int enqueue_ordering(cl_command_queue queue, cl_command_type type, const struct jet_enqueue *how)
{
    cl_int error = jet_check_enqueue(queue, how);
    return error == CL_SUCCESS ? jet_enqueue_marker(queue, type, how) : error;
}

cl_int jet_api_enqueue_marker_with_wait_list(cl_command_queue queue, JET_WAIT_PARAMETERS)
{
    return enqueue_ordering(queue, CL_COMMAND_MARKER, JET_HOW(false));
}

cl_int jet_api_enqueue_barrier_with_wait_list(cl_command_queue queue, JET_WAIT_PARAMETERS)
{
    return enqueue_ordering(queue, CL_COMMAND_BARRIER, JET_HOW(false));
}

cl_int jet_api_enqueue_marker(cl_command_queue queue, cl_event *event)
{
    if (jet_object_is(queue, JET_QUEUE) && !event)
        return jet_refuse(queue->context, CL_INVALID_VALUE, "a marker needs a place for its event");
    return jet_api_enqueue_marker_with_wait_list(queue, 0, NULL, event);
}

cl_int jet_api_enqueue_barrier(cl_command_queue queue)
{
    return jet_api_enqueue_barrier_with_wait_list(queue, 0, NULL, NULL);
}

cl_int jet_api_enqueue_wait_for_events(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    if (!jet_object_is(queue, JET_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    cl_int error = check_events(queue->context, count, events);
    return error == CL_SUCCESS ? jet_api_enqueue_barrier_with_wait_list(queue, count, events, NULL) : error;
}

/* The timer events of cl_jetcl_timer_event. */
#include "core/timer_event.h"
#include "api/api.h"
#include "api/enqueue.h"
#include "api/timer_event.h"
#include "core/commands/marker_event.h"
#include "core/shared_timer.h"

#include <stdlib.h>

cl_timer_event_jetcl jet_api_create_timer_event(cl_context context, cl_timer_event_flags_jetcl flags,
                                                cl_int *errcode_ret)
{
    const cl_timer_event_flags_jetcl known = CL_TIMER_EVENT_BLOCKING_SYNC_JETCL |
                                             CL_TIMER_EVENT_DISABLE_TIMING_JETCL |
                                             CL_TIMER_EVENT_INTERPROCESS_JETCL;
    if (!jet_object_is(context, JET_CONTEXT))
        return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
    if (flags & ~known)
        return jet_failure(
            jet_refuse(context, CL_INVALID_VALUE, "the timer event's flags %#lx have an unknown bit", flags),
            errcode_ret);
    cl_timer_event_jetcl timer = NULL;
    cl_int error = jet_timer_event_create(context, flags, &timer);
    return jet_result(timer, error, errcode_ret);
}

cl_int jet_api_retain_timer_event(cl_timer_event_jetcl timer)
{
    return jet_retain_checked(timer, JET_TIMER_EVENT, CL_INVALID_TIMER_EVENT_JETCL);
}

cl_int jet_api_release_timer_event(cl_timer_event_jetcl timer)
{
    if (!jet_object_may_release(timer, JET_TIMER_EVENT))
        return CL_INVALID_TIMER_EVENT_JETCL;
    jet_timer_event_release(timer);
    return CL_SUCCESS;
}

static cl_int check_queue(cl_timer_event_jetcl timer, cl_command_queue queue)
{
    if (!jet_object_is(queue, JET_QUEUE))
        return jet_refuse(timer->context, CL_INVALID_COMMAND_QUEUE, "%p is not a queue", (void *)queue);
    if (queue->context != timer->context)
        return jet_refuse(timer->context, CL_INVALID_CONTEXT,
                          "the timer event and the queue belong to different contexts");
    return CL_SUCCESS;
}

cl_int jet_api_record_timer_event(cl_timer_event_jetcl timer, cl_command_queue queue)
{
    if (!jet_object_is(timer, JET_TIMER_EVENT))
        return CL_INVALID_TIMER_EVENT_JETCL;
    if (jet_timer_event_is_foreign(timer))
        return jet_refuse(timer->context, CL_INVALID_OPERATION,
                          "an imported or inherited timer event cannot be recorded");
    cl_int error = queue ? check_queue(timer, queue) : CL_SUCCESS;
    return error == CL_SUCCESS ? jet_timer_event_record(timer, queue) : error;
}

/* Not being ready is an answer rather than a fault, so it needs no reason. */
static cl_int explain(cl_timer_event_jetcl timer, cl_int code)
{
    switch (code) {
    case CL_TIMER_OWNER_LOST_JETCL:
        return jet_refuse(timer->context, code, "the timer event's owner died while its record was pending");
    case CL_TIMER_NOT_RECORDED_JETCL:
        return jet_refuse(timer->context, code, "the start or the stop has not been recorded");
    default:
        return code;
    }
}

cl_int jet_api_query_timer_event(cl_timer_event_jetcl timer)
{
    if (!jet_object_is(timer, JET_TIMER_EVENT))
        return CL_INVALID_TIMER_EVENT_JETCL;
    uint64_t time;
    cl_int state = jet_timer_event_read(timer, &time);
    return state == CL_TIMER_NOT_RECORDED_JETCL ? CL_SUCCESS : explain(timer, state);
}

cl_int jet_api_synchronize_timer_event(cl_timer_event_jetcl timer)
{
    if (!jet_object_is(timer, JET_TIMER_EVENT))
        return CL_INVALID_TIMER_EVENT_JETCL;
    /* Another thread may release the application's reference meanwhile. */
    jet_retain(timer);
    cl_int error = explain(timer, jet_timer_event_wait(timer));
    if (error == CL_SUCCESS)
        error = jet_timer_event_report_loss(timer);
    jet_timer_event_release(timer);
    return error;
}

cl_int jet_api_enqueue_wait_for_timer_event(cl_command_queue queue, cl_timer_event_jetcl timer,
                                            JET_WAIT_PARAMETERS)
{
    cl_int error = jet_check_enqueue(queue, JET_HOW(false));
    if (error != CL_SUCCESS)
        return error;
    if (!jet_object_is(timer, JET_TIMER_EVENT))
        return jet_refuse(queue->context, CL_INVALID_TIMER_EVENT_JETCL, "%p is not a timer event",
                          (void *)timer);
    error = check_queue(timer, queue);
    if (error != CL_SUCCESS)
        return error;

    cl_event *awaited = (cl_event *)calloc((size_t)wait_count + 1, sizeof *awaited);
    error = awaited ? jet_timer_event_capture(timer, &awaited[wait_count]) : CL_OUT_OF_HOST_MEMORY;
    if (error == CL_SUCCESS) {
        for (cl_uint i = 0; i < wait_count; i++)
            awaited[i] = wait_list[i];
        struct jet_enqueue how = {.wait_count = wait_count + 1, .wait_list = awaited, .event = event};
        error = jet_enqueue_marker(queue, CL_COMMAND_BARRIER, &how);
        jet_event_release(awaited[wait_count]);
    }
    free((void *)awaited);
    return error;
}

cl_int jet_measure_between(cl_timer_event_jetcl start, cl_timer_event_jetcl stop, double unit_ns,
                           cl_double *result)
{
    if (!result)
        return jet_refuse(start->context, CL_INVALID_VALUE, "there is no place for the result");
    if ((start->flags | stop->flags) & CL_TIMER_EVENT_DISABLE_TIMING_JETCL)
        return jet_refuse(start->context, CL_TIMER_TIMING_DISABLED_JETCL,
                          "the start or the stop has timing disabled");

    uint64_t start_time = 0;
    uint64_t stop_time = 0;
    cl_int state = jet_timer_event_read(start, &start_time);
    cl_int stop_state = jet_timer_event_read(stop, &stop_time);
    /* An error that waiting would not mend comes first. */
    if (stop_state != CL_SUCCESS && (state == CL_SUCCESS || state == CL_TIMER_NOT_READY_JETCL))
        state = stop_state;
    if (state == CL_SUCCESS)
        *result = (double)(int64_t)(stop_time - start_time) / unit_ns;
    return explain(start, state);
}

cl_int jet_api_get_timer_event_elapsed_time(cl_timer_event_jetcl start, cl_timer_event_jetcl stop,
                                            cl_double *milliseconds)
{
    if (!jet_object_is(start, JET_TIMER_EVENT) || !jet_object_is(stop, JET_TIMER_EVENT))
        return CL_INVALID_TIMER_EVENT_JETCL;
    return jet_measure_between(start, stop, 1e6, milliseconds);
}

cl_int jet_api_export_timer_event(cl_timer_event_jetcl timer, int *descriptor_ret)
{
    if (!jet_object_is(timer, JET_TIMER_EVENT))
        return CL_INVALID_TIMER_EVENT_JETCL;
    if (!descriptor_ret)
        return jet_refuse(timer->context, CL_INVALID_VALUE, "there is no place for the descriptor");
    if (!timer->shared)
        return jet_refuse(timer->context, CL_INVALID_OPERATION,
                          "the timer event was not created with CL_TIMER_EVENT_INTERPROCESS_JETCL");
    int descriptor = jet_shared_timer_export(timer->shared);
    if (descriptor < 0)
        return jet_refuse(timer->context, CL_OUT_OF_RESOURCES, "the system refused a descriptor");
    *descriptor_ret = descriptor;
    return CL_SUCCESS;
}

cl_timer_event_jetcl jet_api_import_timer_event(cl_context context, int descriptor, cl_int *errcode_ret)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return jet_failure(CL_INVALID_CONTEXT, errcode_ret);
    cl_timer_event_jetcl timer = NULL;
    cl_int error = jet_timer_event_import(context, descriptor, &timer);
    return jet_result(timer, error, errcode_ret);
}

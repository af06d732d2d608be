/* The queue timer of cl_jetcl_timer_event: two timer events, on top of the core. */
#include "api/api.h"
#include "api/info.h"
#include "api/timer_event.h"
#include "core/milestone.h"
#include "core/timer_event.h"

#include <jetcl/tools.h>
#include <stdlib.h>

struct _cl_queue_timer_jetcl {
    struct jet_object base;
    cl_command_queue queue;
    cl_timer_event_jetcl start;
    cl_timer_event_jetcl stop;
};

cl_queue_timer_jetcl jet_api_create_queue_timer(cl_command_queue queue, cl_int *errcode_ret)
{
    if (!jet_object_is(queue, JET_QUEUE))
        return jet_failure(CL_INVALID_COMMAND_QUEUE, errcode_ret);
    cl_queue_timer_jetcl timer = calloc(1, sizeof *timer);
    if (!timer)
        return jet_failure(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    jet_object_init(&timer->base, JET_QUEUE_TIMER, queue);
    jet_retain(queue);
    timer->queue = queue;

    cl_int error = jet_timer_event_create(queue->context, CL_TIMER_EVENT_DEFAULT_JETCL, &timer->start);
    if (error == CL_SUCCESS)
        error = jet_timer_event_create(queue->context, CL_TIMER_EVENT_DEFAULT_JETCL, &timer->stop);
    if (error == CL_SUCCESS)
        return jet_result(timer, CL_SUCCESS, errcode_ret);
    jet_api_release_queue_timer(timer);
    return jet_failure(error, errcode_ret);
}

cl_int jet_api_retain_queue_timer(cl_queue_timer_jetcl timer)
{
    return jet_retain_checked(timer, JET_QUEUE_TIMER, CL_INVALID_QUEUE_TIMER_JETCL);
}

cl_int jet_api_release_queue_timer(cl_queue_timer_jetcl timer)
{
    if (!jet_object_may_release(timer, JET_QUEUE_TIMER))
        return CL_INVALID_QUEUE_TIMER_JETCL;
    if (!jet_object_drop(&timer->base))
        return CL_SUCCESS;
    if (timer->start)
        jet_timer_event_release(timer->start);
    if (timer->stop)
        jet_timer_event_release(timer->stop);
    jet_queue_release(timer->queue);
    jet_object_free(timer);
    return CL_SUCCESS;
}

cl_int jet_api_get_queue_timer_info(cl_queue_timer_jetcl timer, cl_queue_timer_info_jetcl param, size_t size,
                                    void *value, size_t *size_ret)
{
    if (!jet_object_is(timer, JET_QUEUE_TIMER))
        return CL_INVALID_QUEUE_TIMER_JETCL;
    struct jet_info_reply reply = {timer->queue->context, size, value, size_ret};
    switch (param) {
    case CL_QUEUE_TIMER_QUEUE_JETCL:
        return JET_REPLY(&reply, cl_command_queue, timer->queue);
    case CL_QUEUE_TIMER_DEVICE_JETCL:
        return JET_REPLY(&reply, cl_device_id, timer->queue->device);
    default:
        return jet_reply_unknown(&reply, param);
    }
}

static cl_int take_time(cl_timer_event_jetcl event, cl_command_queue queue, const cl_notice_jetcl *notice)
{
    if (!notice)
        return jet_timer_event_record(event, queue);
    if (notice->queue_id != queue->id)
        return jet_refuse(queue->context, CL_INVALID_COMMAND_QUEUE,
                          "the notice is from queue %lu, and the timer is bound to queue %lu",
                          notice->queue_id, queue->id);
    cl_event record = jet_past_milestone(queue->context, notice->time);
    if (!record)
        return CL_OUT_OF_HOST_MEMORY;
    jet_timer_event_replace(event, record);
    return CL_SUCCESS;
}

cl_int jet_api_start_queue_timer(cl_queue_timer_jetcl timer, const cl_notice_jetcl *notice)
{
    if (!jet_object_is(timer, JET_QUEUE_TIMER))
        return CL_INVALID_QUEUE_TIMER_JETCL;
    cl_int error = take_time(timer->start, timer->queue, notice);
    if (error == CL_SUCCESS)
        jet_timer_event_replace(timer->stop, NULL);
    return error;
}

cl_int jet_api_stop_queue_timer(cl_queue_timer_jetcl timer, const cl_notice_jetcl *notice)
{
    if (!jet_object_is(timer, JET_QUEUE_TIMER))
        return CL_INVALID_QUEUE_TIMER_JETCL;
    uint64_t start_time;
    if (jet_timer_event_read(timer->start, &start_time) == CL_TIMER_NOT_RECORDED_JETCL)
        return jet_refuse(timer->queue->context, CL_TIMER_NOT_RECORDED_JETCL,
                          "the timer has not been started");
    return take_time(timer->stop, timer->queue, notice);
}

cl_int jet_api_get_queue_timer_duration(cl_queue_timer_jetcl timer, cl_bool blocking, cl_time_unit_jetcl unit,
                                        cl_double *duration)
{
    static const double unit_ns[] = {1e9, 1e6, 1e3, 1};
    if (!jet_object_is(timer, JET_QUEUE_TIMER))
        return CL_INVALID_QUEUE_TIMER_JETCL;
    cl_uint index = unit - CL_TIME_UNIT_SECONDS_JETCL;
    if (index >= JET_COUNT(unit_ns))
        return jet_refuse(timer->queue->context, CL_INVALID_VALUE, "%#x is not a unit of time", unit);

    cl_int error = jet_measure_between(timer->start, timer->stop, unit_ns[index], duration);
    /* Again, if another thread has stopped the timer meanwhile. */
    while (blocking && error == CL_TIMER_NOT_READY_JETCL) {
        jet_timer_event_wait(timer->stop);
        jet_timer_event_wait(timer->start);
        error = jet_measure_between(timer->start, timer->stop, unit_ns[index], duration);
    }
    return blocking && error == CL_SUCCESS ? jet_timer_event_report_loss(timer->stop) : error;
}

/*
 * cl_jetcl_timer_event: events that are recorded, queried and timed on any queue, with or without profiling,
 * and a stopwatch for one queue. docs/reference/timers.md has the rules.
 *
 * The functions come from clGetExtensionFunctionAddressForPlatform. Each has a type NAME_t and a pointer
 * type NAME_fn.
 */
#ifndef JETCL_TIMER_H
#define JETCL_TIMER_H

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

#define cl_jetcl_timer_event 1
#define CL_JETCL_TIMER_EVENT_EXTENSION_NAME "cl_jetcl_timer_event"
/* 1.0.0, as CL_MAKE_VERSION packs it. */
#define CL_JETCL_TIMER_EVENT_EXTENSION_VERSION (1 << 22)

/* Error codes. These and the enumerants below lie outside every range of the Khronos registry. */
#define CL_INVALID_TIMER_EVENT_JETCL (-19000)
#define CL_INVALID_QUEUE_TIMER_JETCL (-19001)
#define CL_TIMER_NOT_READY_JETCL (-19002)
#define CL_TIMER_NOT_RECORDED_JETCL (-19003)
#define CL_TIMER_TIMING_DISABLED_JETCL (-19004)
#define CL_TIMER_OWNER_LOST_JETCL (-19005)

/* Timer events. */

typedef struct _cl_timer_event_jetcl *cl_timer_event_jetcl;

typedef cl_bitfield cl_timer_event_flags_jetcl;
/* A wait spins briefly before it sleeps. */
#define CL_TIMER_EVENT_DEFAULT_JETCL 0
/* A wait sleeps at once. */
#define CL_TIMER_EVENT_BLOCKING_SYNC_JETCL (1 << 0)
#define CL_TIMER_EVENT_DISABLE_TIMING_JETCL (1 << 1)
/* The event can be exported. */
#define CL_TIMER_EVENT_INTERPROCESS_JETCL (1 << 2)

typedef cl_timer_event_jetcl CL_API_CALL clCreateTimerEventJETCL_t(cl_context context,
                                                                   cl_timer_event_flags_jetcl flags,
                                                                   cl_int *errcode_ret);
typedef cl_int CL_API_CALL clRetainTimerEventJETCL_t(cl_timer_event_jetcl timer_event);
/* The last release destroys the event. It never waits for a pending record. */
typedef cl_int CL_API_CALL clReleaseTimerEventJETCL_t(cl_timer_event_jetcl timer_event);

/* The event becomes ready, and takes the time, when all earlier commands of the queue have ended. A NULL
 * queue stands for all those of the event's context. This replaces any earlier record. */
typedef cl_int CL_API_CALL clRecordTimerEventJETCL_t(cl_timer_event_jetcl timer_event,
                                                     cl_command_queue command_queue);
/* CL_SUCCESS if the event is ready or was never recorded, and otherwise CL_TIMER_NOT_READY_JETCL. */
typedef cl_int CL_API_CALL clQueryTimerEventJETCL_t(cl_timer_event_jetcl timer_event);
/* Blocks until the record that the event has now is ready. */
typedef cl_int CL_API_CALL clSynchronizeTimerEventJETCL_t(cl_timer_event_jetcl timer_event);
/* A barrier that waits for the record that the event has now, and for the wait list. */
typedef cl_int CL_API_CALL clEnqueueWaitForTimerEventJETCL_t(cl_command_queue command_queue,
                                                             cl_timer_event_jetcl timer_event,
                                                             cl_uint num_events_in_wait_list,
                                                             const cl_event *event_wait_list,
                                                             cl_event *event);
/* Never blocks. The result is negative if `stop` came first. */
typedef cl_int CL_API_CALL clGetTimerEventElapsedTimeJETCL_t(cl_timer_event_jetcl start,
                                                             cl_timer_event_jetcl stop,
                                                             cl_double *milliseconds_ret);

/* A new file descriptor, with FD_CLOEXEC, which the caller closes. */
typedef cl_int CL_API_CALL clExportTimerEventJETCL_t(cl_timer_event_jetcl timer_event, int *descriptor_ret);
/* An event that follows the exported one, and cannot be recorded itself. The descriptor stays the caller's.
 */
typedef cl_timer_event_jetcl CL_API_CALL clImportTimerEventJETCL_t(cl_context context, int descriptor,
                                                                   cl_int *errcode_ret);

/* Queue timers. */

typedef struct _cl_queue_timer_jetcl *cl_queue_timer_jetcl;
/* <jetcl/tools.h> defines it. */
struct _cl_notice_jetcl;

typedef cl_uint cl_time_unit_jetcl;
#define CL_TIME_UNIT_SECONDS_JETCL 0x4A450000
#define CL_TIME_UNIT_MILLISECONDS_JETCL 0x4A450001
#define CL_TIME_UNIT_MICROSECONDS_JETCL 0x4A450002
#define CL_TIME_UNIT_NANOSECONDS_JETCL 0x4A450003

typedef cl_uint cl_queue_timer_info_jetcl;
#define CL_QUEUE_TIMER_QUEUE_JETCL 0x4A450010  /* cl_command_queue */
#define CL_QUEUE_TIMER_DEVICE_JETCL 0x4A450011 /* cl_device_id */

typedef cl_queue_timer_jetcl CL_API_CALL clCreateQueueTimerJETCL_t(cl_command_queue command_queue,
                                                                   cl_int *errcode_ret);
typedef cl_int CL_API_CALL clRetainQueueTimerJETCL_t(cl_queue_timer_jetcl timer);
typedef cl_int CL_API_CALL clReleaseQueueTimerJETCL_t(cl_queue_timer_jetcl timer);
typedef cl_int CL_API_CALL clGetQueueTimerInfoJETCL_t(cl_queue_timer_jetcl timer,
                                                      cl_queue_timer_info_jetcl param_name,
                                                      size_t param_value_size, void *param_value,
                                                      size_t *param_value_size_ret);

/* With a NULL notice, these take the time when the queue's earlier commands have ended. With a notice from
 * the timer's queue, they take its time and enqueue nothing. A start forgets the last stop. */
typedef cl_int CL_API_CALL clStartQueueTimerJETCL_t(cl_queue_timer_jetcl timer,
                                                    const struct _cl_notice_jetcl *notice);
typedef cl_int CL_API_CALL clStopQueueTimerJETCL_t(cl_queue_timer_jetcl timer,
                                                   const struct _cl_notice_jetcl *notice);
/* From the start to the last stop. Unless it is blocking, it may give CL_TIMER_NOT_READY_JETCL. */
typedef cl_int CL_API_CALL clGetQueueTimerDurationJETCL_t(cl_queue_timer_jetcl timer, cl_bool blocking,
                                                          cl_time_unit_jetcl unit, cl_double *duration_ret);

typedef clCreateTimerEventJETCL_t *clCreateTimerEventJETCL_fn;
typedef clRetainTimerEventJETCL_t *clRetainTimerEventJETCL_fn;
typedef clReleaseTimerEventJETCL_t *clReleaseTimerEventJETCL_fn;
typedef clRecordTimerEventJETCL_t *clRecordTimerEventJETCL_fn;
typedef clQueryTimerEventJETCL_t *clQueryTimerEventJETCL_fn;
typedef clSynchronizeTimerEventJETCL_t *clSynchronizeTimerEventJETCL_fn;
typedef clEnqueueWaitForTimerEventJETCL_t *clEnqueueWaitForTimerEventJETCL_fn;
typedef clGetTimerEventElapsedTimeJETCL_t *clGetTimerEventElapsedTimeJETCL_fn;
typedef clExportTimerEventJETCL_t *clExportTimerEventJETCL_fn;
typedef clImportTimerEventJETCL_t *clImportTimerEventJETCL_fn;
typedef clCreateQueueTimerJETCL_t *clCreateQueueTimerJETCL_fn;
typedef clRetainQueueTimerJETCL_t *clRetainQueueTimerJETCL_fn;
typedef clReleaseQueueTimerJETCL_t *clReleaseQueueTimerJETCL_fn;
typedef clGetQueueTimerInfoJETCL_t *clGetQueueTimerInfoJETCL_fn;
typedef clStartQueueTimerJETCL_t *clStartQueueTimerJETCL_fn;
typedef clStopQueueTimerJETCL_t *clStopQueueTimerJETCL_fn;
typedef clGetQueueTimerDurationJETCL_t *clGetQueueTimerDurationJETCL_fn;

#ifdef __cplusplus
}
#endif

#endif

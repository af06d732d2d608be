#include "core/log.h"

#include "support/arith.h"

#include <jetcl/command_buffer.h>
#include <jetcl/timer.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BECAUSE(code, reason) {code, #code, reason}
#define HANDLE(code, kind) {code, #code, "the " kind " is NULL, released, or something else"}
#define PLAIN(code) {code, #code, ""}

/* Without pointers, the table costs nothing when the library is loaded. */
static const struct error {
    cl_int code;
    char name[48];
    char usual_reason[60]; /* for a call that gives none */
} errors[] = {
    PLAIN(CL_DEVICE_NOT_FOUND),
    PLAIN(CL_DEVICE_NOT_AVAILABLE),
    PLAIN(CL_COMPILER_NOT_AVAILABLE),
    PLAIN(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    PLAIN(CL_OUT_OF_RESOURCES),
    BECAUSE(CL_OUT_OF_HOST_MEMORY, "the system refused memory"),
    PLAIN(CL_PROFILING_INFO_NOT_AVAILABLE),
    PLAIN(CL_MEM_COPY_OVERLAP),
    PLAIN(CL_IMAGE_FORMAT_MISMATCH),
    PLAIN(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    PLAIN(CL_BUILD_PROGRAM_FAILURE),
    PLAIN(CL_MAP_FAILURE),
    PLAIN(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    BECAUSE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event that it waited for has failed"),
    PLAIN(CL_COMPILE_PROGRAM_FAILURE),
    PLAIN(CL_LINKER_NOT_AVAILABLE),
    PLAIN(CL_LINK_PROGRAM_FAILURE),
    PLAIN(CL_DEVICE_PARTITION_FAILED),
    PLAIN(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
    BECAUSE(CL_INVALID_VALUE, "an argument is NULL, too small or unknown"),
    PLAIN(CL_INVALID_DEVICE_TYPE),
    HANDLE(CL_INVALID_PLATFORM, "platform"),
    HANDLE(CL_INVALID_DEVICE, "device"),
    HANDLE(CL_INVALID_CONTEXT, "context"),
    PLAIN(CL_INVALID_QUEUE_PROPERTIES),
    HANDLE(CL_INVALID_COMMAND_QUEUE, "queue"),
    PLAIN(CL_INVALID_HOST_PTR),
    HANDLE(CL_INVALID_MEM_OBJECT, "memory object"),
    PLAIN(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    PLAIN(CL_INVALID_IMAGE_SIZE),
    HANDLE(CL_INVALID_SAMPLER, "sampler"),
    PLAIN(CL_INVALID_BINARY),
    PLAIN(CL_INVALID_BUILD_OPTIONS),
    HANDLE(CL_INVALID_PROGRAM, "program"),
    PLAIN(CL_INVALID_PROGRAM_EXECUTABLE),
    PLAIN(CL_INVALID_KERNEL_NAME),
    PLAIN(CL_INVALID_KERNEL_DEFINITION),
    HANDLE(CL_INVALID_KERNEL, "kernel"),
    PLAIN(CL_INVALID_ARG_INDEX),
    PLAIN(CL_INVALID_ARG_VALUE),
    PLAIN(CL_INVALID_ARG_SIZE),
    PLAIN(CL_INVALID_KERNEL_ARGS),
    PLAIN(CL_INVALID_WORK_DIMENSION),
    PLAIN(CL_INVALID_WORK_GROUP_SIZE),
    PLAIN(CL_INVALID_WORK_ITEM_SIZE),
    PLAIN(CL_INVALID_GLOBAL_OFFSET),
    PLAIN(CL_INVALID_EVENT_WAIT_LIST),
    HANDLE(CL_INVALID_EVENT, "event"),
    PLAIN(CL_INVALID_OPERATION),
    PLAIN(CL_INVALID_GL_OBJECT),
    PLAIN(CL_INVALID_BUFFER_SIZE),
    PLAIN(CL_INVALID_MIP_LEVEL),
    PLAIN(CL_INVALID_GLOBAL_WORK_SIZE),
    PLAIN(CL_INVALID_PROPERTY),
    PLAIN(CL_INVALID_IMAGE_DESCRIPTOR),
    PLAIN(CL_INVALID_COMPILER_OPTIONS),
    PLAIN(CL_INVALID_LINKER_OPTIONS),
    PLAIN(CL_INVALID_DEVICE_PARTITION_COUNT),
    PLAIN(CL_INVALID_PIPE_SIZE),
    PLAIN(CL_INVALID_DEVICE_QUEUE),
    PLAIN(CL_INVALID_SPEC_ID),
    PLAIN(CL_MAX_SIZE_RESTRICTION_EXCEEDED),
    HANDLE(CL_INVALID_COMMAND_BUFFER_KHR, "command buffer"),
    PLAIN(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR),
    PLAIN(CL_INCOMPATIBLE_COMMAND_QUEUE_KHR),
    HANDLE(CL_INVALID_MUTABLE_COMMAND_KHR, "command"),
    HANDLE(CL_INVALID_SEMAPHORE_KHR, "semaphore"),
    HANDLE(CL_INVALID_TIMER_EVENT_JETCL, "timer event"),
    HANDLE(CL_INVALID_QUEUE_TIMER_JETCL, "queue timer"),
    PLAIN(CL_TIMER_NOT_READY_JETCL),
    PLAIN(CL_TIMER_NOT_RECORDED_JETCL),
    PLAIN(CL_TIMER_TIMING_DISABLED_JETCL),
    PLAIN(CL_TIMER_OWNER_LOST_JETCL),
};

bool jet_is_logging;
static _Thread_local struct jet_logged_call *innermost;

/* Not to `stderr` itself, which the application may have made wide. */
__attribute__((format(printf, 1, 2))) static void print(const char *format, ...)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    va_list arguments;
    va_start(arguments, format);
    vdprintf(STDERR_FILENO, format, arguments);
    va_end(arguments);
    pthread_setcancelstate(cancel_state, NULL);
}

void jet_log_enter(struct jet_logged_call *call)
{
    call->outer = innermost;
    innermost = call;
}

static void print_refusal(const struct jet_logged_call *call)
{
    const struct error *error = &(const struct error){.name = "an error"};
    for (size_t i = 0; i < JET_COUNT(errors); i++)
        if (errors[i].code == call->error)
            error = &errors[i];
    const char *reason = call->reasons.size > 0 ? call->reasons.data : error->usual_reason;
    print("jetcl: %s: %s (%d)%s%s\n", call->name, error->name, call->error, *reason ? ": " : "", reason);
}

void jet_log_leave(struct jet_logged_call *call)
{
    innermost = call->outer;
    /* Programs poll timers, and that answer is no refusal. */
    if (call->error != CL_SUCCESS && call->error != CL_TIMER_NOT_READY_JETCL)
        print_refusal(call);
    else if (call->error == CL_SUCCESS && call->reasons.size > 0)
        print("jetcl: %s: %s\n", call->name, call->reasons.data);
    jet_bytes_free(&call->reasons);
}

void jet_log_reason(const char *reason)
{
    if (!jet_is_logging)
        return;
    int length = (int)strlen(reason);
    while (length > 0 && reason[length - 1] == '\n')
        length--;
    if (innermost)
        jet_bytes_printf(&innermost->reasons, "%s%.*s", innermost->reasons.size > 0 ? "; " : "", length,
                         reason);
    else
        print("jetcl: %.*s\n", length, reason);
}

void jet_log_error(cl_int error)
{
    if (jet_is_logging && innermost)
        innermost->error = error;
}

#include "core/commands/native_kernel_event.h"

#include "core/memory.h"
#include "support/arith.h"

#include <stdalign.h>
#include <string.h>

struct native_kernel_event {
    struct _cl_event base;
    void(CL_CALLBACK *function)(void *args);
    char *args;
    cl_uint buffer_count;
    cl_mem buffers[]; /* followed by the arguments */
};

static cl_int run_native_kernel(cl_event event, size_t first, size_t count)
{
    (void)first;
    (void)count;
    const struct native_kernel_event *command = (struct native_kernel_event *)event;
    command->function(command->args);
    return CL_SUCCESS;
}

static void finish_native_kernel(cl_event event)
{
    const struct native_kernel_event *command = (struct native_kernel_event *)event;
    for (cl_uint i = 0; i < command->buffer_count; i++)
        jet_memory_release(command->buffers[i]);
}

cl_int jet_enqueue_native_kernel(cl_command_queue queue, const struct jet_native_call *call,
                                 const struct jet_enqueue *how)
{
    static const struct jet_event_ops ops = {
        .run = run_native_kernel, .finish = finish_native_kernel, .may_use = jet_may_use_any};
    size_t args_offset = jet_round_up(
        sizeof(struct native_kernel_event) + call->buffer_count * sizeof(cl_mem), alignof(max_align_t));
    if (call->args_size > SIZE_MAX - args_offset)
        return CL_OUT_OF_HOST_MEMORY;
    struct native_kernel_event *command =
        jet_command_create(args_offset + call->args_size, &ops, queue, CL_COMMAND_NATIVE_KERNEL);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    command->base.units = 1;
    command->function = call->function;
    if (call->args)
        command->args = memcpy((char *)command + args_offset, call->args, call->args_size);
    command->buffer_count = call->buffer_count;
    for (cl_uint i = 0; i < call->buffer_count; i++) {
        cl_mem buffer = command->buffers[i] = call->buffers[i];
        if (buffer) {
            jet_retain(buffer);
            JET_IF_CHECKING(jet_note_set(buffer->data, buffer->size));
        }
        const void *address = buffer ? buffer->data : NULL;
        size_t offset = (const char *)call->locations[i] - (const char *)call->args;
        memcpy(command->args + offset, (const void *)&address, sizeof address);
    }
    return jet_queue_enqueue(&command->base, how);
}

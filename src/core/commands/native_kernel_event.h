/* A function of the host, run by the device. */
#pragma once

#include "core/queue.h"

struct jet_native_call {
    void(CL_CALLBACK *function)(void *args);
    const void *args;
    size_t args_size;
    cl_uint buffer_count;
    const cl_mem *buffers;        /* each may be NULL */
    const void *const *locations; /* within `args`: where each buffer's address goes */
};

/* Copies the arguments. */
cl_int jet_enqueue_native_kernel(cl_command_queue queue, const struct jet_native_call *call,
                                 const struct jet_enqueue *how);

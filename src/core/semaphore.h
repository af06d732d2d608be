/*
 * Binary semaphores, and their two commands. The n-th wait that is enqueued for a semaphore is paired with
 * its n-th signal, whichever of them comes first, and then waits for that as for an event.
 */
#pragma once

#include "core/queue.h"

#include <CL/cl_ext.h>

enum {
    /* The type, a list of one device, and the closing 0. */
    JET_MAX_SEMAPHORE_PROPERTIES = 6,
};

struct _cl_semaphore_khr {
    struct jet_object base;
    cl_context context;
    cl_device_id device; /* one of the context's */
    cl_semaphore_properties_khr properties[JET_MAX_SEMAPHORE_PROPERTIES];
    size_t properties_size; /* in bytes */
    atomic_int level;       /* signals that have run, and whose waits have not */

    /* Guards the list, which has only signals or only waits, and retains their commands. */
    struct jet_lock lock;
    STAILQ_HEAD(, jet_semaphore_use) unpaired;
};

/* Returns NULL without memory. */
cl_semaphore_khr jet_semaphore_create(cl_context context, cl_device_id device,
                                      const cl_semaphore_properties_khr *properties, size_t properties_size);
void jet_semaphore_release(cl_semaphore_khr semaphore);

/* `type` is CL_COMMAND_SEMAPHORE_SIGNAL_KHR or CL_COMMAND_SEMAPHORE_WAIT_KHR. */
cl_int jet_enqueue_semaphores(cl_command_queue queue, cl_command_type type, cl_uint count,
                              const cl_semaphore_khr *semaphores, const struct jet_enqueue *how);

/* A queue on the device. Its commands are kept by their families (children/family.h), so kernels need only
 * its id. */
#pragma once

#include "core/object.h"

#include <stdint.h>
#include <sys/queue.h>

enum {
    /* In bytes: what the commands and events that descend from one launch may take together. */
    JET_DEVICE_QUEUE_SIZE = 1 << 30,
};

struct jet_device_queue {
    struct jet_object base;
    cl_context context;
    cl_device_id device;
    uint64_t id;
    cl_command_queue_properties properties;
    cl_uint size;
    cl_queue_properties *property_list;
    size_t property_list_size; /* in bytes, with the closing 0 */

    /* Under the lock of the list of default queues. */
    bool is_default;
    LIST_ENTRY(jet_device_queue) among_defaults;
};

/* NULL for a queue of the host, and any other handle. */
static inline struct jet_device_queue *jet_as_device_queue(cl_command_queue handle)
{
    struct jet_device_queue *queue = (struct jet_device_queue *)handle;
    return queue && queue->base.kind == JET_DEVICE_QUEUE ? queue : NULL;
}

/* One like the model, or the default queue, retained, if that is asked for and exists. NULL without memory.
 */
struct jet_device_queue *jet_device_queue_create(const struct jet_device_queue *model);
void jet_device_queue_release(struct jet_device_queue *queue);

void jet_make_default_queue(struct jet_device_queue *queue);
/* Not retained. NULL, or 0, if there is none. */
struct jet_device_queue *jet_default_queue(cl_context context, cl_device_id device);
uint64_t jet_default_queue_id(cl_context context, cl_device_id device);

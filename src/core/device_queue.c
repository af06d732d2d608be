#include "core/device_queue.h"

#include "core/context.h"
#include "core/device.h"
#include "core/watcher.h"

#include <string.h>

/* A queue loses its last reference under the lock too, so each one in the list is alive. */
static struct jet_lock lock;
static LIST_HEAD(, jet_device_queue) defaults;

static struct jet_device_queue *find_default(cl_context context, cl_device_id device)
{
    struct jet_device_queue *queue = LIST_FIRST(&defaults);
    while (queue && (queue->context != context || queue->device != device))
        queue = LIST_NEXT(queue, among_defaults);
    return queue;
}

static void set_default(struct jet_device_queue *queue, bool is_default)
{
    if (is_default)
        LIST_INSERT_HEAD(&defaults, queue, among_defaults);
    else
        LIST_REMOVE(queue, among_defaults);
    queue->is_default = is_default;
}

struct jet_device_queue *jet_device_queue_create(const struct jet_device_queue *model)
{
    struct jet_device_queue *queue = malloc(sizeof *queue + model->property_list_size);
    if (!queue)
        return NULL;
    *queue = *model;
    jet_object_init(&queue->base, JET_DEVICE_QUEUE, queue->context);
    jet_retain(queue->context);
    jet_device_retain(queue->device);
    queue->id = jet_new_ids(1);
    queue->property_list = memcpy(queue + 1, model->property_list, model->property_list_size);
    if (!(queue->properties & CL_QUEUE_ON_DEVICE_DEFAULT))
        return queue;

    jet_lock(&lock);
    struct jet_device_queue *older = find_default(queue->context, queue->device);
    if (older)
        jet_retain(older);
    else
        set_default(queue, true);
    jet_unlock(&lock);
    if (!older)
        return queue;
    JET_IF_CHECKING(jet_note_retained(&older->base));
    jet_device_queue_release(queue);
    return older;
}

void jet_device_queue_release(struct jet_device_queue *queue)
{
    jet_lock(&lock);
    bool was_last = jet_object_drop(&queue->base);
    if (was_last && queue->is_default)
        set_default(queue, false);
    jet_unlock(&lock);
    if (!was_last)
        return;
    jet_device_release(queue->device);
    jet_context_release(queue->context);
    jet_object_free(queue);
}

void jet_make_default_queue(struct jet_device_queue *queue)
{
    jet_lock(&lock);
    struct jet_device_queue *older = find_default(queue->context, queue->device);
    if (older)
        set_default(older, false);
    set_default(queue, true);
    jet_unlock(&lock);
}

struct jet_device_queue *jet_default_queue(cl_context context, cl_device_id device)
{
    jet_lock(&lock);
    struct jet_device_queue *queue = find_default(context, device);
    jet_unlock(&lock);
    return queue;
}

uint64_t jet_default_queue_id(cl_context context, cl_device_id device)
{
    jet_lock(&lock);
    const struct jet_device_queue *queue = find_default(context, device);
    uint64_t id = queue ? queue->id : 0;
    jet_unlock(&lock);
    return id;
}

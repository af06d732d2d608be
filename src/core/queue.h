/* A command queue: the order among its commands, and the list of those that have not ended. */
#pragma once

#include "core/event.h"
#include "support/lock.h"

#include <sys/queue.h>

enum {
    /* Those that a queue can have. */
    JET_QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

struct _cl_command_queue {
    struct jet_object base;
    cl_context context;
    cl_device_id device;
    uint64_t id; /* for tools */
    _Atomic cl_command_queue_properties properties;
    atomic_bool has_timer; /* a timer event has been recorded on it */
    cl_queue_properties *property_list;
    size_t property_list_size; /* in bytes, with the closing 0; 0 when none was given */

    LIST_ENTRY(_cl_command_queue) among_all;
    struct jet_checked_queue *checked; /* checked mode's record of it, or NULL */

    /* Guards what follows. Nothing else is locked or called under it. */
    struct jet_lock lock;
    _Atomic cl_event newest; /* also read without the lock */
    cl_event fence;          /* the unfinished command that all later ones wait for, if any */
    uint64_t enqueued_count;
    /* The places of the first and last lost commands that no call has reported. The first is 0 if there is
     * none, and is also read without the lock. */
    _Atomic uint64_t first_loss;
    uint64_t last_loss;
};

/* What a command maps, or with a size of 0 unmaps. */
struct jet_mapped_region {
    const void *start;
    size_t size;
    cl_map_flags flags;
};

/* The last arguments of every clEnqueue call, already validated. */
struct jet_enqueue {
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event; /* may be NULL */
    bool blocking;
    const struct jet_recording *recording;  /* if set, the command goes to a graph, and the rest is unused */
    const struct jet_mapped_region *region; /* for checked mode; may be NULL */
};

/* Whether the application measures the queue's commands. */
static inline bool jet_queue_is_timed(cl_command_queue queue)
{
    return queue->properties & CL_QUEUE_PROFILING_ENABLE || queue->has_timer;
}

/* Returns NULL without memory. */
cl_command_queue jet_queue_create(cl_context context, cl_device_id device,
                                  cl_command_queue_properties properties,
                                  const cl_queue_properties *property_list, size_t property_list_size);
void jet_queue_release(cl_command_queue queue);

/* The context's queues, retained, in a list to be freed. NULL without memory. */
cl_command_queue *jet_context_queues(cl_context context, size_t *count);

/* Takes over the caller's reference to the command, also on failure. Commands need no flush to start. */
cl_int jet_queue_enqueue(cl_event command, const struct jet_enqueue *how);
/* Waits for the commands, and gives what jet_queue_report_loss does. */
cl_int jet_queue_finish(cl_command_queue queue);

/* Waits for those of its present commands that may use this memory. */
void jet_queue_wait_for_users(cl_command_queue queue, const char *start, size_t size);

/* For the end of a blocking call that has waited for the command at `sequence`: CL_OUT_OF_RESOURCES if that
 * or an older command was lost, unless another call has said so. */
cl_int jet_queue_report_loss(cl_command_queue queue, uint64_t sequence);

/* For events: the command is about to end without having run. */
void jet_queue_note_loss(cl_command_queue queue, cl_event command);
/* For events: the command has ended. */
void jet_queue_remove(cl_command_queue queue, cl_event command);

/*
 * Device-side enqueue. A *family* is a launch of the host's, its *head*, with all that descends from it. A
 * child is a kernel event on the head's queue, which does not list it. It starts when its parent's work-items
 * and its wait list are done. The head's event ends after all members.
 */
#pragma once

#include "abi/enqueue.h"
#include "core/commands/kernel_event.h"

/* A running kernel. */
struct jet_parent {
    cl_event event; /* the launch itself, or the step of a graph that runs it */
    const struct jet_kernel_event *launch;
};

struct jet_child_request {
    uint64_t queue;
    int block; /* or JET_NO_BLOCK */
    const struct jet_ndrange *range;
    const char *arguments; /* the block's, with a size for each local pointer */
    uint32_t wait_count;
    const int64_t *wait_list;
    bool wants_event;
};

/* For kernels. Each takes any number for an event, and ignores one that is none of its family's. */

/* Gives the event if one is wanted, or else 0, or an enum jet_enqueue_error. */
int64_t jet_enqueue_child(const struct jet_parent *parent, const struct jet_child_request *request);
int64_t jet_create_device_event(const struct jet_parent *parent);
/* Changes the event's references, and gives how many are left. */
uint32_t jet_count_event_references(const struct jet_parent *parent, int64_t event, int change);
void jet_set_device_event(const struct jet_parent *parent, int64_t event, cl_int status);
/* Once it is complete, `times` gets the time to the end of its own work, and to that of its children. */
void jet_capture_event_times(const struct jet_parent *parent, int64_t event, void *times);

/* For events: a member's own work is over. A head is ended again, after its family. */
void jet_family_note_run(cl_event event, cl_int status);

/* For devices, with an event that is `in_family`. */

cl_event jet_family_head(cl_event event);
/* A *brood* is a command whose units are small children, each of which one thread runs whole. */
bool jet_is_brood(cl_event event);
void jet_run_brood(cl_event event, size_t first, size_t count, cl_int (*run)(cl_event child, void *worker),
                   void *worker);

/*
 * A child without code goes to a thread that does what the host does in an enqueue. That cannot be one of
 * background.c, whose jobs it may wait for.
 */
#include "devices/cpu/child_code.h"

#include "core/queue.h"
#include "devices/cpu/code/variants.h"
#include "devices/cpu/cpu_limits.h"
#include "devices/cpu/launch.h"
#include "support/thread.h"

#include <string.h>

static struct line {
    cl_event first, last;
    bool has_thread;
} line;

static void forget_parent(void)
{
    line = (struct line){0};
}

static struct jet_lock lock = {.in_child = forget_parent};

static void prepare(cl_event child)
{
    cl_int error = jet_prepare_launch(child->queue->device, jet_as_kernel_event(child));
    if (error != CL_SUCCESS)
        child->doom = error;
}

static void *serve(void *unused)
{
    jet_lock(&lock);
    for (cl_event child; (child = line.first);) {
        line.first = child->next_ready;
        jet_unlock(&lock);
        prepare(child);
        jet_event_arm(child);
        jet_lock(&lock);
    }
    line.has_thread = false;
    jet_unlock(&lock);
    return unused;
}

/* False if the system refuses the thread. */
static bool hand_over(cl_event child)
{
    jet_lock(&lock);
    if (!line.has_thread) {
        /* The caller may be a worker that keeps to one CPU. */
        cpu_set_t cpus;
        memset(&cpus, 0xff, sizeof cpus);
        cpus = jet_allowed_cpus(&cpus);
        line.has_thread = jet_start_thread("jetcl-children", &cpus, serve, NULL);
    }
    bool is_taken = line.has_thread;
    if (is_taken) {
        child->next_ready = NULL;
        *(line.first ? &line.last->next_ready : &line.first) = child;
        line.last = child;
    }
    jet_unlock(&lock);
    return is_taken;
}

bool jet_prepare_child(cl_device_id device, struct jet_kernel_event *event)
{
    (void)device;
    struct jet_cpu_launch *launch = (struct jet_cpu_launch *)event;
    launch->variant = jet_find_ready_variant(event);
    if (!launch->variant && hand_over(&event->base))
        return false;
    prepare(&event->base);
    return true;
}

/* Handing children to the device. Threads share a large child, and take small ones whole, as a brood. */
#include "core/children/members.h"

#include "core/watcher.h"

enum {
    /* A child is small if the family has this many times its work-items to run for each compute unit. */
    SMALL_SHARE = 4,
};

struct brood {
    struct _cl_event base;
    cl_event children[]; /* NULL once it has been taken */
};

/* They are left if the brood could not run. */
static void fail_children(cl_event event)
{
    struct brood *brood = (struct brood *)event;
    for (size_t i = 0; i < event->units; i++)
        if (brood->children[i])
            jet_event_finish(brood->children[i], CL_OUT_OF_RESOURCES);
}

static const struct jet_event_ops brood_ops = {.finish = fail_children};

bool jet_is_brood(cl_event event)
{
    return event->ops == &brood_ops;
}

/* False if the device has taken it over. */
static bool prepare(cl_event child)
{
    cl_device_id device = child->queue->device;
    return child->doom || device->ops->prepare_child(device, jet_as_kernel_event(child));
}

void jet_run_brood(cl_event event, size_t first, size_t count, cl_int (*run)(cl_event child, void *worker),
                   void *worker)
{
    struct brood *brood = (struct brood *)event;
    for (size_t i = first; i < first + count; i++) {
        cl_event child = brood->children[i];
        brood->children[i] = NULL;
        if (!prepare(child))
            continue;
        cl_int status = child->doom;
        if (status == CL_COMPLETE) {
            jet_event_start(child);
            status = run(child, worker);
        }
        jet_event_finish(child, status);
    }
}

/* Without memory it gives NULL, and the children go one by one. */
static struct brood *create_brood(cl_event head, size_t room)
{
    struct brood *brood = jet_command_create(sizeof *brood + room * sizeof(cl_event), &brood_ops, head->queue,
                                             CL_COMMAND_NDRANGE_KERNEL);
    if (!brood)
        return NULL;
    brood->base.is_child = brood->base.in_family = true;
    brood->base.sequence = head->sequence;
    brood->base.profiled = false;
    brood->base.id = 0;
    return brood;
}

void jet_start_children(struct jet_member *first, uint64_t busy)
{
    cl_event head = first->family->event;
    uint64_t small = busy / SMALL_SHARE / head->queue->device->info.compute_units;
    size_t small_count = 0;
    for (const struct jet_member *member = first; member; member = STAILQ_NEXT(member, in_line))
        small_count += member->weight <= small;
    struct brood *brood = small_count > 0 ? create_brood(head, small_count) : NULL;

    for (struct jet_member *member = first, *next; member; member = next) {
        next = STAILQ_NEXT(member, in_line);
        cl_event child = member->launch;
        atomic_store_explicit(&child->doom, member->status, memory_order_relaxed);
        if (child->id)
            JET_TELL_WATCHER(command_enqueued, child, &(struct jet_enqueue){0});
        if (brood && member->weight <= small)
            brood->children[brood->base.units++] = child;
        else if (prepare(child))
            jet_event_arm(child);
    }
    if (brood)
        jet_event_arm(&brood->base);
}

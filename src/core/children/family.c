/* The order among a family's members, and its end. */
#include "core/children/members.h"

#include "core/context.h"
#include "core/queue.h"
#include "support/clock.h"

static void destroy(struct jet_family *family)
{
    for (uint32_t i = 0; i < family->slot_count; i++)
        free(family->slots[i].member);
    free(family->slots);
    for (uint32_t i = 0; i < family->block_count; i++)
        if (family->blocks[i])
            jet_kernel_release(family->blocks[i]);
    jet_lock_finish(&family->lock);
    free(family);
}

struct jet_member *jet_member_of(const struct jet_parent *parent)
{
    struct jet_member *known = parent->event->member;
    if (known)
        return known;
    uint32_t block_count =
        jet_program_find_build(parent->launch->kernel->program, parent->event->queue->device)
            ->module->block_count;
    struct jet_family *family = calloc(1, sizeof *family + block_count * sizeof *family->blocks);
    if (!family)
        return NULL;
    family->event = parent->event;
    family->launch = parent->launch;
    family->block_count = block_count;
    family->head = (struct jet_member){.family = family, .unfinished = 1};
    STAILQ_INIT(&family->head.children);
    STAILQ_INIT(&family->ready);
    STAILQ_INIT(&family->passed);
    if (atomic_compare_exchange_strong(&parent->event->member, &known, &family->head))
        return &family->head;
    destroy(family);
    return known;
}

cl_event jet_family_head(cl_event event)
{
    return event->is_child ? event->member->family->event : event;
}

static void unblock(struct jet_member *member)
{
    struct jet_family *family = member->family;
    if (--member->blockers > 0)
        return;
    family->busy += member->weight;
    STAILQ_INSERT_TAIL(member->launch ? &family->ready : &family->passed, member, in_line);
}

static void pass_failure(struct jet_member *waiter, cl_int status)
{
    if (status != CL_COMPLETE)
        jet_add_failure(&waiter->status,
                        status == JET_CANCELLED ? status : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

void jet_wait_for_member(struct jet_member *waiter, struct jet_wait *wait, struct jet_member *awaited)
{
    if (awaited->is_settled) {
        pass_failure(waiter, awaited->status);
        return;
    }
    *wait = (struct jet_wait){waiter, awaited->waiters};
    awaited->waiters = wait;
    waiter->blockers++;
}

void jet_settle_member(struct jet_member *member, cl_int status)
{
    if (member->is_settled)
        return;
    member->is_settled = true;
    if (status != CL_COMPLETE)
        jet_add_failure(&member->status, status);
    for (const struct jet_wait *wait = member->waiters; wait; wait = wait->next) {
        pass_failure(wait->waiter, member->status);
        unblock(wait->waiter);
    }
}

void jet_free_member_if_unused(struct jet_member *member)
{
    if (member->unfinished > 0 || !member->is_settled || member->references > 0)
        return;
    if (member->handle)
        jet_unlist_event(member);
    member->family->size -= member->size;
    free(member);
}

/* A loop, as the line of ancestors can be very long. */
static void finish_part(struct jet_member *member)
{
    for (struct jet_member *parent; --member->unfinished == 0 && (parent = member->parent); member = parent) {
        if (member->started) {
            member->times[1] = jet_clock_ns() - member->started;
            jet_hand_out_times(member);
        }
        jet_settle_member(member, CL_COMPLETE);
        if (member->status != CL_COMPLETE)
            jet_add_failure(&parent->status, member->status);
        jet_free_member_if_unused(member);
    }
}

static void pass_markers(struct jet_family *family)
{
    for (struct jet_member *marker; (marker = STAILQ_FIRST(&family->passed));) {
        STAILQ_REMOVE_HEAD(&family->passed, in_line);
        finish_part(marker);
    }
}

static void end_work(struct jet_member *member, cl_event event, cl_int status)
{
    struct jet_family *family = member->family;
    if (status != CL_COMPLETE)
        jet_add_failure(&member->status, status);
    if (member->handle) {
        member->started = event->times[JET_TIME_STARTED];
        member->times[0] = event->times[JET_TIME_ENDED] - member->started;
    }
    member->launch = NULL;
    family->busy -= member->weight;
    family->size -= member->launch_size;
    for (struct jet_member *child; (child = STAILQ_FIRST(&member->children));) {
        STAILQ_REMOVE_HEAD(&member->children, in_line);
        unblock(child);
    }
    finish_part(member);
    pass_markers(family);
}

/* Only the family's kernels can set its events. So if none can run, those that are waited for must fail. */
static bool break_stall(struct jet_family *family)
{
    if (family->busy > 0 || family->head.unfinished == 0)
        return false;
    for (uint32_t i = 0; i < family->slot_count; i++)
        if (family->slots[i].member && family->slots[i].member->waiters)
            jet_settle_member(family->slots[i].member, CL_OUT_OF_RESOURCES);
    pass_markers(family);
    return true;
}

void jet_family_note_run(cl_event event, cl_int status)
{
    struct jet_family *family = event->member->family;
    jet_lock(&family->lock);
    end_work(event->member, event, status);
    bool has_stalled = break_stall(family);
    bool has_ended = family->head.unfinished == 0;
    struct jet_member *ready = STAILQ_FIRST(&family->ready);
    STAILQ_INIT(&family->ready);
    uint64_t busy = family->busy;
    jet_unlock(&family->lock);

    if (has_stalled)
        jet_refuse(family->event->context, CL_OUT_OF_RESOURCES,
                   "children of kernel '%s' wait for an event that no kernel is left to set",
                   family->launch->kernel->info->name);
    if (ready) {
        jet_start_children(ready, busy);
    } else if (has_ended) {
        cl_event head = family->event;
        status = family->head.status;
        head->member = NULL;
        destroy(family);
        jet_event_finish(head, status);
    }
}

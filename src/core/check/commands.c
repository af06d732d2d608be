/*
 * A command comes after its wait list, what its queue puts before it, and all that the host had seen end when
 * it was enqueued. The host's threads count as one, since they may tell each other anything.
 */
#include "core/check/commands.h"

#include "core/check/memory.h"
#include "core/commands/kernel_event.h"
#include "core/commands/transfer_event.h"
#include "core/svm.h"
#include "support/arith.h"
#include "support/command_names.h"
#include "support/lock.h"

#include <stdio.h>
#include <stdlib.h>

struct jet_checked_event {
    unsigned references;
    bool has_ended;
    bool tells_host;
    struct jet_clock clock; /* once it has ended, with itself */
    struct jet_caller caller;
    struct jet_footprint *footprints;
    uint64_t mapping;
    cl_uint wait_count;
    struct jet_checked_event *wait_list[];
};

struct jet_checked_queue {
    struct jet_clock all;    /* of its commands that have ended */
    struct jet_clock fences; /* of those that all later ones wait for */
};

static atomic_uint queue_count;

/* Guards what follows, and the structs above. */
static struct jet_lock lock;
static struct jet_clock host, everything;
static size_t pending_count;

static bool follows_order(void)
{
    return JET_CHECKS_HOST(ORDER) || JET_CHECKS_HOST(MAPPINGS) || JET_CHECKS_HOST(FREED);
}

static void join(struct jet_clock *clock, const struct jet_clock *other)
{
    for (unsigned chain = 0; chain < JET_CHAIN_COUNT; chain++)
        clock->counts[chain] = (uint32_t)jet_max(clock->counts[chain], other->counts[chain]);
}

static void drop(struct jet_checked_event *event)
{
    if (!event || --event->references > 0)
        return;
    free(event);
}

void jet_note_new_queue(void)
{
    atomic_fetch_add(&queue_count, 1);
}

void jet_note_dead_queue(cl_command_queue queue)
{
    atomic_fetch_sub(&queue_count, 1);
    free(queue->checked);
}

void jet_note_dead_event(cl_event event)
{
    jet_lock(&lock);
    drop(event->checked);
    jet_unlock(&lock);
}

static bool is_in_order(cl_command_queue queue)
{
    return !(atomic_load(&queue->properties) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

bool jet_wants_footprints(cl_command_queue queue)
{
    return (JET_CHECKS_HOST(ORDER) && (queue_count > 1 || !is_in_order(queue))) ||
           (JET_CHECKS_HOST(MAPPINGS) && jet_has_mappings());
}

void jet_add_footprint(cl_event command, struct jet_footprint *footprint)
{
    jet_lock(&lock);
    footprint->next = command->checked->footprints;
    command->checked->footprints = footprint;
    jet_unlock(&lock);
}

/* A user event gets its record when it is first needed. NULL without memory. */
static struct jet_checked_event *record_of(cl_event event)
{
    if (!event->checked && !event->queue && (event->checked = calloc(1, sizeof *event->checked)))
        event->checked->references = 1;
    return event->checked;
}

static uint64_t note_mapping(cl_event command, const struct jet_mapped_region *region,
                             const struct jet_caller *caller)
{
    uintptr_t start = (uintptr_t)region->start;
    if (region->size == 0)
        return jet_claim_mapping(start);
    if (command->command_type == CL_COMMAND_SVM_MAP &&
        !jet_allocation_find(command->context, region->start).is_coarse)
        return 0;
    return jet_plan_mapping((struct jet_address_range){start, start + region->size},
                            (region->flags & ~(cl_map_flags)CL_MAP_READ) != 0, caller);
}

void jet_note_enqueued(cl_event command, const struct jet_enqueue *how)
{
    const struct jet_mapped_region *region = how->region;
    if (!how->event)
        jet_note_withheld(&command->base);
    if (region && region->size > 0 && region->flags != CL_MAP_READ)
        jet_note_set(region->start, region->size);
    if (!jet_as_kernel_event(command))
        jet_tally(JET_TALLY_COMMANDS);
    if (!follows_order())
        return;

    struct jet_checked_event *record = calloc(1, sizeof *record + how->wait_count * sizeof(void *));
    struct jet_caller caller = jet_find_caller();
    uint64_t mapping = region && record ? note_mapping(command, region, &caller) : 0;
    jet_lock(&lock);
    cl_command_queue queue = command->queue;
    queue->checked = queue->checked ?: calloc(1, sizeof *queue->checked);
    bool has_memory = record && queue->checked;
    if (has_memory) {
        /* The host's own code runs in these. */
        bool tells_host =
            command->command_type == CL_COMMAND_NATIVE_KERNEL || command->command_type == CL_COMMAND_SVM_FREE;
        *record = (struct jet_checked_event){1, .tells_host = tells_host, .clock = host, .caller = caller,
                                             .mapping = mapping};
        for (cl_uint i = 0; i < how->wait_count && has_memory; i++) {
            struct jet_checked_event *awaited = record_of(how->wait_list[i]);
            has_memory = awaited != NULL;
            if (awaited) {
                awaited->references++;
                record->wait_list[record->wait_count++] = awaited;
            }
        }
        command->checked = record;
        pending_count++;
    } else {
        free(record);
    }
    /* With a gap in the order, any later report could be false. */
    if (!has_memory)
        jet_host_checks &= ~(JET_CHECK(ORDER) | JET_CHECK(MAPPINGS));
    jet_unlock(&lock);
    if (!has_memory)
        jet_lack_shadow();
}

void jet_note_follows(cl_event command, cl_event earlier)
{
    jet_lock(&lock);
    if (command->checked && earlier->checked)
        join(&command->checked->clock, &earlier->checked->clock);
    jet_unlock(&lock);
}

static struct jet_footprint *footprint_of_box(struct jet_place place, struct jet_extent extent, bool writes,
                                              struct jet_footprint *next)
{
    size_t count = jet_min(extent.rows * extent.slices, JET_MAX_RANGES);
    struct jet_footprint *footprint =
        place.start ? jet_new_footprint(NULL, place.owner, (uintptr_t)place.start, writes, count) : NULL;
    if (!footprint)
        return next;
    for (size_t row = 0; row < count; row++) {
        uintptr_t start = (uintptr_t)place.start + row / extent.rows * place.slice_pitch +
                          row % extent.rows * place.row_pitch;
        footprint->ranges[row] = (struct jet_address_range){start, start + extent.row_size};
    }
    footprint->range_count = count;
    footprint->next = next;
    return footprint;
}

static void judge_freed(cl_event command, const struct jet_actor *actor, const char *start, const char *noun)
{
    struct jet_known_memory known;
    if (!jet_find_memory((uintptr_t)start, &known) || !known.is_freed ||
        !jet_is_host_news(JET_CHECK_FREED, &actor->caller, NULL) ||
        jet_is_suppressed(JET_CHECK_FREED, actor->name, 0))
        return;
    struct jet_bytes text = {0};
    jet_say_at(&text, &actor->caller, "error: %s freed memory", noun);
    jet_bytes_printf(&text, "  %s starts at offset %zu of a freed allocation of %zu bytes\n", actor->name,
                     (uintptr_t)start - known.start, known.size);
    jet_say_at(&text, &known.last_call, "note: it was freed here");
    jet_send_report(command->context, JET_CHECK_FREED, &text);
}

static struct jet_footprint *find_footprints(cl_event command, const struct jet_actor *actor, bool has_run)
{
    const struct jet_checked_event *record = command->checked;
    bool maps = actor->type == CL_COMMAND_MAP_BUFFER || actor->type == CL_COMMAND_SVM_MAP;
    if (record->mapping) {
        struct jet_footprint *footprint =
            (maps && has_run ? jet_open_mapping : jet_close_mapping)(record->mapping);
        if (footprint && !has_run)
            footprint->range_count = 0;
        return footprint;
    }
    const struct jet_transfer *transfer = jet_transfer_of(command);
    if (!transfer || !has_run || command->units == 0)
        return record->footprints;
    judge_freed(command, actor, transfer->source.start, "read of");
    judge_freed(command, actor, transfer->target.start, "write to");
    return footprint_of_box(transfer->target, transfer->extent, true,
                            footprint_of_box(transfer->source, transfer->extent, false, NULL));
}

/* Finishes the record's clock, and gives the command a place at the end of a chain. */
static void place(cl_event command, struct jet_actor *actor)
{
    struct jet_checked_event *record = command->checked;
    struct jet_checked_queue *queue = command->queue->checked;
    struct jet_clock *clock = &record->clock;
    join(clock, command->follows_all ? &queue->all : &queue->fences);
    for (cl_uint i = 0; i < record->wait_count; i++) {
        join(clock, &record->wait_list[i]->clock);
        drop(record->wait_list[i]);
    }
    while (actor->chain < JET_CHAIN_COUNT && clock->counts[actor->chain] != everything.counts[actor->chain])
        actor->chain++;
    if (actor->chain < JET_CHAIN_COUNT)
        actor->count = clock->counts[actor->chain] = ++everything.counts[actor->chain];
    else
        jet_tally(JET_TALLY_UNPLACED_COMMANDS);

    join(&queue->all, clock);
    if (command->command_type == CL_COMMAND_BARRIER ||
        (command->follows_all && command->command_type != CL_COMMAND_MARKER) || is_in_order(command->queue))
        join(&queue->fences, clock);
    if (record->tells_host)
        join(&host, clock);
    record->has_ended = true;
}

static void end_user_event(cl_event event)
{
    jet_lock(&lock);
    if (record_of(event))
        event->checked->clock = host;
    jet_unlock(&lock);
}

void jet_note_ended(cl_event event, cl_int status)
{
    if (!event->queue)
        end_user_event(event);
    if (!event->queue || !event->checked)
        return;

    const struct jet_kernel_event *launch = jet_as_kernel_event(event);
    struct jet_actor actor = {event->command_type, .is_kernel = launch != NULL, .queue_id = event->queue->id,
                              .caller = event->checked->caller};
    snprintf(actor.name, sizeof actor.name, "%s",
             launch ? launch->kernel->info->display_name : jet_command_type_name(actor.type));
    jet_lock(&lock);
    place(event, &actor);
    jet_unlock(&lock);
    bool has_run = status == CL_COMPLETE || status == JET_RAN_WITH_FAULTS;
    jet_judge_accesses(event->context, &actor, &event->checked->clock,
                       find_footprints(event, &actor, has_run));
    jet_lock(&lock);
    pending_count--;
    jet_unlock(&lock);
}

/* `clock` may be NULL. It lets go of the lock. */
static void tell_host(const struct jet_clock *clock)
{
    if (clock)
        join(&host, clock);
    struct jet_clock known = host;
    bool is_idle = pending_count == 0;
    jet_unlock(&lock);
    if (is_idle)
        jet_forget_accesses_before(&known);
}

void jet_note_seen(cl_event event)
{
    jet_lock(&lock);
    tell_host(event->checked && event->checked->has_ended ? &event->checked->clock : NULL);
}

void jet_note_callback(cl_event event)
{
    jet_lock(&lock);
    if (event->checked)
        event->checked->tells_host = true;
    jet_unlock(&lock);
    jet_note_seen(event);
}

void jet_note_finished(cl_command_queue queue)
{
    jet_lock(&lock);
    tell_host(queue->checked ? &queue->checked->all : NULL);
}

void jet_note_all_seen(void)
{
    jet_lock(&lock);
    tell_host(&everything);
}

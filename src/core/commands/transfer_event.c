#include "core/commands/transfer_event.h"

#include "support/arith.h"

#include <string.h>

enum {
    /* A unit is this many of the box's bytes, counted row by row. It is a multiple of every pattern size. */
    UNIT_SIZE = 256 << 10,
    /* Starting a row takes about as long as moving this many bytes. */
    ROW_COST = 64,
};

struct transfer_event {
    struct _cl_event base;
    struct jet_transfer transfer;
    char pattern[]; /* for a fill: repeated to JET_MAX_PATTERN_SIZE */
};

static cl_int run_transfer(cl_event event, size_t first, size_t count)
{
    const struct transfer_event *command = (struct transfer_event *)event;
    size_t left = jet_box_size(command->transfer.extent) - first * UNIT_SIZE;
    const char *pattern = command->transfer.source.start ? NULL : command->pattern;
    if (first == 0)
        JET_IF_CHECKING(jet_note_transfer(&command->transfer));
    jet_transfer_bytes(&command->transfer, pattern, first * UNIT_SIZE, jet_min(left, count * UNIT_SIZE));
    return CL_SUCCESS;
}

static void finish_transfer(cl_event event)
{
    const struct transfer_event *command = (struct transfer_event *)event;
    jet_memory_release(command->transfer.target.owner);
    jet_memory_release(command->transfer.source.owner);
}

static bool transfer_may_use(cl_event event, const char *start, size_t size)
{
    const struct jet_transfer *transfer = &((struct transfer_event *)event)->transfer;
    return (uintptr_t)transfer->target.start - (uintptr_t)start < size ||
           (uintptr_t)transfer->source.start - (uintptr_t)start < size;
}

static struct transfer_event *create_transfer(cl_command_queue queue, cl_command_type type,
                                              const struct jet_transfer *transfer, size_t pattern_room)
{
    static const struct jet_event_ops ops = {
        .run = run_transfer, .finish = finish_transfer, .may_use = transfer_may_use};
    struct transfer_event *command = jet_command_create(sizeof *command + pattern_room, &ops, queue, type);
    if (!command)
        return NULL;
    command->transfer = *transfer;
    if (transfer->target.owner)
        jet_retain(transfer->target.owner);
    if (transfer->source.owner)
        jet_retain(transfer->source.owner);

    struct jet_extent extent = transfer->extent;
    size_t size = jet_box_size(extent);
    command->base.units = jet_divide_up(size, UNIT_SIZE);
    command->base.brief = size + (extent.rows * extent.slices - 1) * ROW_COST <= JET_BRIEF_BYTES;
    return command;
}

cl_int jet_enqueue_copy(cl_command_queue queue, cl_command_type type, struct jet_place target,
                        struct jet_place source, struct jet_extent extent, const struct jet_enqueue *how)
{
    struct jet_transfer transfer = {target, source, jet_join_rows(extent, &target, &source)};
    struct transfer_event *command = create_transfer(queue, type, &transfer, 0);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    /* Reading a CL_MEM_USE_HOST_PTR object into its own memory is a common way to synchronise. */
    if (target.start == source.start && target.row_pitch == source.row_pitch &&
        target.slice_pitch == source.slice_pitch)
        command->base.units = 0;
    return jet_queue_enqueue(&command->base, how);
}

cl_int jet_enqueue_fill(cl_command_queue queue, cl_command_type type, struct jet_place target,
                        struct jet_extent extent, const void *pattern, size_t pattern_size,
                        const struct jet_enqueue *how)
{
    struct jet_transfer transfer = {.target = target, .extent = jet_join_rows(extent, &target, &target)};
    struct transfer_event *command = create_transfer(queue, type, &transfer, JET_MAX_PATTERN_SIZE);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t offset = 0; offset < JET_MAX_PATTERN_SIZE; offset += pattern_size)
        memcpy(command->pattern + offset, pattern, pattern_size);
    return jet_queue_enqueue(&command->base, how);
}

const struct jet_transfer *jet_transfer_of(cl_event event)
{
    return event->ops->run == run_transfer ? &((struct transfer_event *)event)->transfer : NULL;
}

#include "core/commands/transfer_event.h"

#include "support/arith.h"

#include <string.h>

enum {
    /* A unit is this many of the box's bytes, counted row by row. It is a multiple of every pattern size. */
    UNIT_SIZE = 256 << 10,
    /* Starting a row takes about as long as moving this many bytes. */
    ROW_COST = 64,
};

struct transfer {
    struct jet_place target;
    struct jet_place source; /* no start and no pitches for a fill */
    struct jet_extent extent;
};

struct transfer_event {
    struct _cl_event base;
    struct transfer transfer;
    char pattern[]; /* for a fill: repeated to JET_MAX_PATTERN_SIZE */
};

static size_t total_size(struct jet_extent extent)
{
    return extent.row_size * extent.rows * extent.slices;
}

/* Rows and slices that follow each other without a gap become one long row. */
static struct jet_extent join_rows(struct jet_extent extent, const struct jet_place *a,
                                   const struct jet_place *b)
{
    if (extent.rows > 1 && (a->row_pitch != extent.row_size || b->row_pitch != extent.row_size))
        return extent;
    size_t slice_size = extent.row_size * extent.rows;
    if (a->slice_pitch == slice_size && b->slice_pitch == slice_size)
        return jet_linear_extent(slice_size * extent.slices);
    return (struct jet_extent){slice_size, 1, extent.slices};
}

static void fill_row(char *row, size_t size, const char *pattern)
{
    char local[JET_MAX_PATTERN_SIZE]; /* which the stores cannot alias, so it stays in registers */
    memcpy(local, pattern, sizeof local);
    for (; size >= sizeof local; row += sizeof local, size -= sizeof local)
        memcpy(row, local, sizeof local);
    memcpy(row, local, size);
}

static char *address(const struct jet_place *place, size_t column, size_t row, size_t slice)
{
    return place->start + slice * place->slice_pitch + row * place->row_pitch + column;
}

static uintptr_t row_address(const struct jet_place *place, struct jet_extent extent, size_t index)
{
    return (uintptr_t)address(place, 0, index % extent.rows, index / extent.rows);
}

bool jet_boxes_overlap(struct jet_place a, struct jet_place b, struct jet_extent extent)
{
    size_t row_count = extent.rows * extent.slices;
    if (row_address(&a, extent, row_count - 1) + extent.row_size <= (uintptr_t)b.start ||
        row_address(&b, extent, row_count - 1) + extent.row_size <= (uintptr_t)a.start)
        return false;

    for (size_t i = 0, j = 0; i < row_count && j < row_count;) {
        uintptr_t row_of_a = row_address(&a, extent, i);
        uintptr_t row_of_b = row_address(&b, extent, j);
        if (row_of_a + extent.row_size <= row_of_b)
            i++;
        else if (row_of_b + extent.row_size <= row_of_a)
            j++;
        else
            return true;
    }
    return false;
}

/* Does `size` of the box's bytes, from byte `first` on. `pattern` is NULL for a copy. */
static void transfer_bytes(const struct transfer *transfer, const char *pattern, size_t first, size_t size)
{
    struct jet_extent extent = transfer->extent;
    size_t column = first % extent.row_size;
    size_t row = first / extent.row_size % extent.rows;
    size_t slice = first / extent.row_size / extent.rows;
    while (size > 0) {
        size_t piece = jet_min(size, extent.row_size - column);
        char *target = address(&transfer->target, column, row, slice);
        if (!pattern)
            memmove(target, address(&transfer->source, column, row, slice), piece);
        else
            fill_row(target, piece, pattern);
        size -= piece;
        column = 0;
        if (++row == extent.rows) {
            row = 0;
            slice++;
        }
    }
}

static cl_int run_transfer(cl_event event, size_t first, size_t count)
{
    const struct transfer_event *command = (struct transfer_event *)event;
    size_t left = total_size(command->transfer.extent) - first * UNIT_SIZE;
    const char *pattern = command->transfer.source.start ? NULL : command->pattern;
    transfer_bytes(&command->transfer, pattern, first * UNIT_SIZE, jet_min(left, count * UNIT_SIZE));
    return CL_SUCCESS;
}

static void finish_transfer(cl_event event)
{
    const struct transfer_event *command = (struct transfer_event *)event;
    jet_memory_release(command->transfer.target.owner);
    jet_memory_release(command->transfer.source.owner);
}

static struct transfer_event *create_transfer(cl_command_queue queue, cl_command_type type,
                                              const struct transfer *transfer, size_t pattern_room)
{
    static const struct jet_event_ops ops = {.run = run_transfer, .finish = finish_transfer};
    struct transfer_event *command = jet_command_create(sizeof *command + pattern_room, &ops, queue, type);
    if (!command)
        return NULL;
    command->transfer = *transfer;
    if (transfer->target.owner)
        jet_retain(transfer->target.owner);
    if (transfer->source.owner)
        jet_retain(transfer->source.owner);

    struct jet_extent extent = transfer->extent;
    size_t size = total_size(extent);
    command->base.units = jet_divide_up(size, UNIT_SIZE);
    command->base.brief = size + (extent.rows * extent.slices - 1) * ROW_COST <= JET_BRIEF_BYTES;
    return command;
}

cl_int jet_enqueue_copy(cl_command_queue queue, cl_command_type type, struct jet_place target,
                        struct jet_place source, struct jet_extent extent, const struct jet_enqueue *how)
{
    struct transfer transfer = {target, source, join_rows(extent, &target, &source)};
    struct transfer_event *command = create_transfer(queue, type, &transfer, 0);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    /* Reading a CL_MEM_USE_HOST_PTR object into its own memory is a common way to synchronise. */
    if (target.start == source.start && target.row_pitch == source.row_pitch &&
        target.slice_pitch == source.slice_pitch)
        command->base.units = 0;
    return jet_queue_enqueue(&command->base, how);
}

void jet_copy_box(struct jet_place target, struct jet_place source, struct jet_extent extent)
{
    struct transfer transfer = {target, source, join_rows(extent, &target, &source)};
    if (total_size(extent) > 0)
        transfer_bytes(&transfer, NULL, 0, total_size(extent));
}

cl_int jet_enqueue_fill(cl_command_queue queue, cl_command_type type, struct jet_place target,
                        struct jet_extent extent, const void *pattern, size_t pattern_size,
                        const struct jet_enqueue *how)
{
    struct transfer transfer = {.target = target, .extent = join_rows(extent, &target, &target)};
    struct transfer_event *command = create_transfer(queue, type, &transfer, JET_MAX_PATTERN_SIZE);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t offset = 0; offset < JET_MAX_PATTERN_SIZE; offset += pattern_size)
        memcpy(command->pattern + offset, pattern, pattern_size);
    return jet_queue_enqueue(&command->base, how);
}

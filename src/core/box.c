#include "core/box.h"

#include "support/arith.h"

#include <stdint.h>
#include <string.h>

struct jet_extent jet_join_rows(struct jet_extent extent, const struct jet_place *a,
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

void jet_transfer_bytes(const struct jet_transfer *transfer, const char *pattern, size_t first, size_t size)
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

void jet_copy_box(struct jet_place target, struct jet_place source, struct jet_extent extent)
{
    struct jet_transfer transfer = {target, source, jet_join_rows(extent, &target, &source)};
    if (jet_box_size(extent) > 0)
        jet_transfer_bytes(&transfer, NULL, 0, jet_box_size(extent));
}

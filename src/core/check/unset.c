/* What transfers and the host do to the shadows of unset memory. */
#include "core/box.h"
#include "core/check/memory.h"
#include "support/arith.h"

#include <string.h>

size_t jet_count_zeros(const unsigned char *bytes, size_t size)
{
    static const unsigned char zeros[256];
    size_t count = 0;
    while (size - count >= sizeof zeros && memcmp(bytes + count, zeros, sizeof zeros) == 0)
        count += sizeof zeros;
    while (count < size && bytes[count] == 0)
        count++;
    return count;
}

void jet_note_set(const void *start, size_t size)
{
    uintptr_t address = (uintptr_t)start;
    struct jet_unset_shadow *shadow =
        jet_set_whole_memory(address, size) ? NULL : jet_find_unset_shadow(address);
    if (shadow)
        memset(shadow->bytes + (address - shadow->start), 0,
               jet_min(size, shadow->start + shadow->size - address));
    jet_release_unset_shadow(shadow);
}

/* The same box in the shadow. It has no start if there is no shadow, or if the box leaves it. */
static struct jet_place place_in(struct jet_unset_shadow *shadow, struct jet_place place,
                                 struct jet_extent extent)
{
    size_t reach =
        (extent.slices - 1) * place.slice_pitch + (extent.rows - 1) * place.row_pitch + extent.row_size;
    size_t offset = shadow ? (uintptr_t)place.start - shadow->start : 0;
    place.start =
        shadow && jet_range_fits(offset, reach, shadow->size) ? (char *)shadow->bytes + offset : NULL;
    return place;
}

void jet_note_transfer(const struct jet_transfer *transfer)
{
    static const char zeros[JET_MAX_PATTERN_SIZE];
    struct jet_extent extent = transfer->extent;
    struct jet_known_memory target;
    if (!jet_find_memory((uintptr_t)transfer->target.start, &target) || !target.is_unset)
        return;
    struct jet_unset_shadow *from = jet_find_unset_shadow((uintptr_t)transfer->source.start);
    if (!from && extent.rows * extent.slices == 1) {
        jet_note_set(transfer->target.start, extent.row_size);
        return;
    }
    struct jet_unset_shadow *to = jet_find_unset_shadow(target.start);
    struct jet_transfer shadows = {place_in(to, transfer->target, extent),
                                   place_in(from, transfer->source, extent), extent};
    if (!shadows.source.start)
        shadows.source = (struct jet_place){0};
    if (shadows.target.start)
        jet_transfer_bytes(&shadows, shadows.source.start ? NULL : zeros, 0, jet_box_size(extent));
    else
        jet_set_whole_memory(target.start, target.size);
    jet_release_unset_shadow(from);
    jet_release_unset_shadow(to);
}

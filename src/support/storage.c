#include "support/storage.h"

#include "support/arith.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    SMALLEST_MAPPED = HUGE_PAGE / 2,
    /* Programs written on GPUs forget to clear their counters, as new memory there is mostly zero. */
    LARGEST_CLEARED = 64 << 10,
    /* Buffers that all start on a huge page would compete for the same cache sets, index for index. */
    COLOUR_STEP = 4096 + 5 * JET_STORAGE_ALIGNMENT,
    COLOURS = 8,
    /* Kernels read just beside their data and throw the value away, which must not meet an unmapped page. */
    MARGIN = 4096,
    /* A whole number of pages on every system. */
    MAPPED_MARGIN = 64 << 10,
    WASTE_DIVISOR = 8,
    KEPT_MAPPINGS = 4,
    LARGEST_KEPT = 128 << 20,
    /* MADV_POPULATE_WRITE, which old headers lack. Linux before 5.14 refuses it, which does no harm. */
    POPULATE_FOR_WRITING = 23,
};

/*
 * Programs often free a buffer and make one of the same size, and clearing fresh pages for it costs more than
 * most kernels. So a few mappings are kept, with their size in their first bytes. The system may take their
 * memory back at any time.
 */
static size_t *_Atomic kept[KEPT_MAPPINGS];

static void unmap_kept(size_t *block)
{
    if (block)
        munmap(block, *block);
}

static void *take_kept(size_t mapped_size)
{
    for (size_t i = 0; i < KEPT_MAPPINGS; i++) {
        size_t *block = atomic_exchange(&kept[i], NULL);
        if (block && *block == mapped_size)
            return block;
        unmap_kept(atomic_exchange(&kept[i], block));
    }
    return NULL;
}

/* Such that the address after the first margin starts a huge page. NULL without memory. */
static char *map_aligned(size_t mapped_size)
{
    char *whole =
        mmap(NULL, mapped_size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (whole == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)(whole + MAPPED_MARGIN) % HUGE_PAGE;
    if (before > 0)
        munmap(whole, before);
    munmap(whole + before + mapped_size, HUGE_PAGE - before);
    return whole + before;
}

static char *map(size_t mapped_size)
{
    char *block = map_aligned(mapped_size);
    for (size_t i = 0; !block && i < KEPT_MAPPINGS; i++) {
        unmap_kept(atomic_exchange(&kept[i], NULL));
        block = map_aligned(mapped_size);
    }
    return block;
}

static void unmap(size_t *block, size_t mapped_size)
{
    static atomic_uint next_place;

    if (mapped_size > LARGEST_KEPT) {
        munmap(block, mapped_size);
        return;
    }
    /* Writing to a page takes it back from the system. */
    madvise(block, mapped_size, MADV_FREE);
    *block = mapped_size;
    unmap_kept(atomic_exchange(&kept[atomic_fetch_add(&next_place, 1) % KEPT_MAPPINGS], block));
}

struct jet_storage jet_storage_allocate(size_t size)
{
    static atomic_uint next_colour;

    if (size < SMALLEST_MAPPED) {
        size_t margin = size < LARGEST_CLEARED ? JET_STORAGE_ALIGNMENT : MARGIN;
        size_t whole = jet_round_up(size, JET_STORAGE_ALIGNMENT) + 2 * margin;
        char *block = aligned_alloc(JET_STORAGE_ALIGNMENT, whole);
        if (block && size <= LARGEST_CLEARED)
            memset(block, 0, whole);
        return (struct jet_storage){.data = block ? block + margin : NULL, .block = block};
    }
    if (size > SIZE_MAX / 2)
        return (struct jet_storage){0};

    size_t colour = (size_t)(atomic_fetch_add(&next_colour, 1) % COLOURS) * COLOUR_STEP;
    /* A huge page is resident whole, so the last part gets one only if that adds little. */
    size_t in_huge_pages =
        jet_min(jet_round_up(size, HUGE_PAGE), size + size / WASTE_DIVISOR) & -(size_t)HUGE_PAGE;
    size_t used = jet_max(in_huge_pages, jet_round_up(size + (size_t)COLOURS * COLOUR_STEP, MAPPED_MARGIN));
    size_t mapped_size = used + 2 * (size_t)MAPPED_MARGIN;
    char *block = take_kept(mapped_size);
    if (!block)
        block = map(mapped_size);
    if (!block)
        return (struct jet_storage){0};

    char *start = block + MAPPED_MARGIN;
    madvise(start, in_huge_pages, MADV_HUGEPAGE);
    return (struct jet_storage){.data = start + colour,
                                .block = block,
                                .mapped_size = mapped_size,
                                .untouched_pages = (ptrdiff_t)(in_huge_pages / HUGE_PAGE)};
}

void jet_storage_touch(struct jet_storage *storage)
{
    for (ptrdiff_t page; (page = --storage->untouched_pages) >= 0;)
        madvise((char *)storage->block + MAPPED_MARGIN + page * HUGE_PAGE, HUGE_PAGE, POPULATE_FOR_WRITING);
}

void jet_storage_free(struct jet_storage *storage)
{
    if (storage->mapped_size)
        unmap(storage->block, storage->mapped_size);
    else
        free(storage->block);
    *storage = (struct jet_storage){0};
}

void jet_storage_return(struct jet_storage *storage)
{
    if (storage->mapped_size)
        munmap(storage->block, storage->mapped_size);
    else
        free(storage->block);
    *storage = (struct jet_storage){0};
}

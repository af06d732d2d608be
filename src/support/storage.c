#include "support/storage.h"

#include "support/arith.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    SMALLEST_MAPPED = HUGE_PAGE / 2,
    /* Buffers that all start on a huge page would compete for the same cache sets, index for index. */
    COLOUR_STEP = 4096 + 5 * JET_STORAGE_ALIGNMENT,
    COLOURS = 8,
};

struct jet_storage jet_storage_allocate(size_t size)
{
    static atomic_uint next_colour;

    if (size < SMALLEST_MAPPED) {
        void *block = aligned_alloc(JET_STORAGE_ALIGNMENT, jet_round_up(size + !size, JET_STORAGE_ALIGNMENT));
        return (struct jet_storage){.data = block, .block = block};
    }
    if (size > SIZE_MAX / 2)
        return (struct jet_storage){0};

    size_t colour = (size_t)(atomic_fetch_add(&next_colour, 1) % COLOURS) * COLOUR_STEP;
    size_t used = jet_round_up(colour + size, HUGE_PAGE);
    size_t mapped_size = used + HUGE_PAGE;
    char *block = mmap(NULL, mapped_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return (struct jet_storage){0};

    char *start = block + (-(uintptr_t)block % HUGE_PAGE);
    madvise(start, used, MADV_HUGEPAGE);
    return (struct jet_storage){.data = start + colour, .block = block, .mapped_size = mapped_size};
}

void jet_storage_free(struct jet_storage *storage)
{
    if (storage->mapped_size)
        munmap(storage->block, storage->mapped_size);
    else
        free(storage->block);
    *storage = (struct jet_storage){0};
}

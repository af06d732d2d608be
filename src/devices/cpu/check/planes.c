#include "devices/cpu/check/planes.h"

#include "abi/kernel.h"
#include "support/arith.h"
#include "support/lock.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    SIZE_STEP = 64 << 10,
    SMALLEST_ON_HUGE_PAGES = 4 << 20,
    /* Planes start at different offsets, so that they do not compete for cache sets. */
    COLOUR_STEP = 448,
    COLOURS = 9,
    MAX_KEPT = 48,
};

/* Guards what follows. */
static struct jet_lock lock;
static struct jet_plane *kept; /* the last to be returned comes first */
static size_t mapped_total;
static struct jet_tags next_tags = {.first = 1};

struct jet_tags jet_take_tags(uint32_t count)
{
    jet_lock(&lock);
    if (count > UINT32_MAX - next_tags.first)
        next_tags = (struct jet_tags){next_tags.era + 1, 1};
    struct jet_tags tags = next_tags;
    next_tags.first += count;
    jet_unlock(&lock);
    return tags;
}

static void unmap_from(struct jet_plane **link)
{
    while (*link) {
        struct jet_plane *plane = *link;
        *link = plane->next;
        mapped_total -= plane->mapped_size;
        munmap(plane->mapping, plane->mapped_size);
        free(plane);
    }
}

static struct jet_plane *take_kept(enum jet_plane_use use, size_t size)
{
    for (struct jet_plane **link = &kept; *link; link = &(*link)->next) {
        struct jet_plane *plane = *link;
        if (plane->use == use && plane->size >= size && plane->size <= 2 * (size + SIZE_STEP)) {
            *link = plane->next;
            return plane;
        }
    }
    return NULL;
}

static struct jet_plane *map_plane(enum jet_plane_use use, size_t size, uint64_t era, size_t budget)
{
    static unsigned next_colour;
    size_t colour = (size_t)(next_colour++ % COLOURS) * COLOUR_STEP;
    size_t mapped_size = jet_round_up(colour + size, SIZE_STEP);
    if (mapped_total + mapped_size > budget)
        unmap_from(&kept);
    struct jet_plane *plane = mapped_total + mapped_size <= budget ? malloc(sizeof *plane) : NULL;
    char *mapping = plane
                        ? mmap(NULL, mapped_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                        : MAP_FAILED;
    if (mapping == MAP_FAILED) {
        free(plane);
        return NULL;
    }
    if (size >= SMALLEST_ON_HUGE_PAGES)
        madvise(mapping, mapped_size, MADV_HUGEPAGE);
    mapped_total += mapped_size;
    *plane = (struct jet_plane){NULL, use, era, mapping + colour, mapping, mapped_size - colour, mapped_size};
    return plane;
}

struct jet_plane *jet_take_plane(enum jet_plane_use use, size_t size, uint64_t era, size_t budget)
{
    if (size >= JET_SMALL_LIMIT)
        return NULL;
    jet_lock(&lock);
    struct jet_plane *plane = take_kept(use, size);
    if (plane && use == JET_TAG_PLANE && plane->era != era) {
        plane->next = NULL;
        unmap_from(&plane);
    }
    plane = plane ?: map_plane(use, size, era, budget);
    jet_unlock(&lock);
    return plane;
}

void jet_return_planes(struct jet_plane *planes)
{
    jet_lock(&lock);
    while (planes) {
        struct jet_plane *plane = planes;
        planes = plane->next;
        plane->next = kept;
        kept = plane;
    }
    struct jet_plane **link = &kept;
    for (unsigned count = 0; *link && count < MAX_KEPT; count++)
        link = &(*link)->next;
    unmap_from(link);
    jet_unlock(&lock);
}

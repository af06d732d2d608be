/* Mappings for the shadows of launches. They are kept from launch to launch, and need no clearing. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum jet_plane_use {
    JET_TAG_PLANE,       /* has no tag of the present era that is yet to be given out */
    JET_NOTE_PLANE,      /* may hold anything */
    JET_FOOTPRINT_PLANE, /* has zeros, also when it is returned */
};

struct jet_plane {
    struct jet_plane *next;
    enum jet_plane_use use;
    uint64_t era;
    char *data;
    void *mapping;
    size_t size; /* from `data` on */
    size_t mapped_size;
};

/* Tags are used again in each era. */
struct jet_tags {
    uint64_t era;
    uint32_t first;
};

struct jet_tags jet_take_tags(uint32_t count);
/* NULL if the system refuses, or if all planes together would take more than `budget`. */
struct jet_plane *jet_take_plane(enum jet_plane_use use, size_t size, uint64_t era, size_t budget);
/* Takes a list. */
void jet_return_planes(struct jet_plane *planes);

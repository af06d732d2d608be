/* What the scheduler and a kernel that was compiled for the host know of each other. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a work-item brought to a barrier or a collective function, if it came. */
struct offer {
    bool is_present;
    uint64_t value;
};

struct work_item {
    size_t global_offset[3];
    size_t global_size[3];
    size_t enqueued_local_size[3];
    size_t local_size[3];
    size_t group_id[3];
    size_t local_id[3];
    unsigned linear_id;
    unsigned group_size;
    unsigned sub_group_size;
    /* The frame of the kernel's caller, where the chain of calls ends. */
    void *const *first_frame;
    /* Waits at the place that the calls up to `frame` lead to. Returns the group's offers by linear id. */
    const struct offer *(*meet)(void *const *frame, uint64_t value);
};

struct host_image {
    char *texels;
    int width;
    int height;
    unsigned channel_count;
    unsigned channel_size;
};

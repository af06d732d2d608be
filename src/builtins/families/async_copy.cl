/*
 * Copies between global and local memory. One work-item makes the whole copy at once, so an event stands for
 * nothing and waiting for one is a barrier.
 */
#include "group.h"

/* The last to run, which spares programs that omit the barrier between their own accesses and the copy. */
HELPER bool is_copier(void)
{
    return own_place() == group_size() - 1;
}

#define WAIT_GROUP_EVENTS(space)                                                                             \
    JET_OVERLOAD void wait_group_events(int count UNUSED, space event_t *events UNUSED)                      \
    {                                                                                                        \
        __jet_barrier();                                                                                     \
    }

WAIT_GROUP_EVENTS(__private)
WAIT_GROUP_EVENTS(__generic)

/* Copies are made in their order anyway. */
JET_OVERLOAD void async_work_group_copy_fence(cl_mem_fence_flags flags UNUSED)
{
}

/* Offsets, widths and pitches count elements of `size` bytes. */
#define BOX_COPIES(to_space, from_space)                                                                     \
    JET_OVERLOAD event_t async_work_group_copy_2D2D(                                                         \
        to_space void *to, size_t to_offset, const from_space void *from, size_t from_offset, size_t size,   \
        size_t width, size_t rows, size_t from_pitch, size_t to_pitch, event_t event)                        \
    {                                                                                                        \
        if (is_copier()) {                                                                                   \
            for (size_t row = 0; row < rows; row++)                                                          \
                __builtin_memcpy((to_space char *)to + (to_offset + row * to_pitch) * size,                  \
                                 (const from_space char *)from + (from_offset + row * from_pitch) * size,    \
                                 width * size);                                                              \
        }                                                                                                    \
        return event;                                                                                        \
    }                                                                                                        \
                                                                                                             \
    JET_OVERLOAD event_t async_work_group_copy_3D3D(                                                         \
        to_space void *to, size_t to_offset, const from_space void *from, size_t from_offset, size_t size,   \
        size_t width, size_t rows, size_t planes, size_t from_pitch, size_t from_area, size_t to_pitch,      \
        size_t to_area, event_t event)                                                                       \
    {                                                                                                        \
        if (is_copier()) {                                                                                   \
            for (size_t plane = 0; plane < planes; plane++)                                                  \
                async_work_group_copy_2D2D(to, to_offset + plane * to_area, from,                            \
                                           from_offset + plane * from_area, size, width, rows, from_pitch,   \
                                           to_pitch, event);                                                 \
        }                                                                                                    \
        return event;                                                                                        \
    }

BOX_COPIES(__local, __global)
BOX_COPIES(__global, __local)

#define TEMPLATE "../async_copy.inc"
#include "template/each_type.h"

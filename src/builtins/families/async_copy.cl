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

#define TEMPLATE "../async_copy.inc"
#include "template/each_type.h"

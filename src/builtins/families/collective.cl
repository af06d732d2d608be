/*
 * Work-group collectives. Each work-item leaves its value in a slot, and between two barriers the first one
 * combines them in order.
 *
 * One collective may follow another with no barrier between. So the slots are never read after a collective's
 * last barrier, and the shared result behind them is never written before its first.
 */
#include "group.h"

#define SLOTS ((__local TYPE *)__jet_collective_memory())
#define SHARED_RESULT (*(__local TYPE *)(__jet_collective_memory() + group_size()))

#define AND(x, y) ((x) & (y))
#define OR(x, y) ((x) | (y))
#define XOR(x, y) ((x) ^ (y))

#define SCALARS_ONLY
#define TEMPLATE "../collective.inc"
#include "template/each_atomic_type.h"

JET_OVERLOAD int work_group_all(int predicate)
{
    return work_group_reduce_min(predicate != 0);
}

JET_OVERLOAD int work_group_any(int predicate)
{
    return work_group_reduce_max(predicate != 0);
}

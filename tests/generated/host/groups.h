/* Ids, barriers, and the collective functions of work-groups and sub-groups. */
#pragma once

#include "numbers.h"

extern struct work_item *current_item;

#define get_global_offset(d) (current_item->global_offset[d])
#define get_global_size(d) (current_item->global_size[d])
#define get_enqueued_local_size(d) (current_item->enqueued_local_size[d])
#define get_local_size(d) (current_item->local_size[d])
#define get_group_id(d) (current_item->group_id[d])
#define get_local_id(d) (current_item->local_id[d])
#define get_global_id(d)                                                                                     \
    (get_global_offset(d) + get_group_id(d) * get_enqueued_local_size(d) + get_local_id(d))

#define get_max_sub_group_size() (current_item->sub_group_size)
#define get_sub_group_id() (current_item->linear_id / get_max_sub_group_size())
#define get_sub_group_local_id() (current_item->linear_id % get_max_sub_group_size())
#define get_num_sub_groups() ((current_item->group_size - 1) / get_max_sub_group_size() + 1)
#define SUB_GROUP_START (get_sub_group_id() * get_max_sub_group_size())
#define get_sub_group_size() min(get_max_sub_group_size(), current_item->group_size - SUB_GROUP_START)

/* Sub-groups wait for each other too, which a kernel without races cannot tell. */
static inline const struct offer *meet(ulong value)
{
    return current_item->meet(__builtin_frame_address(0), value);
}

#define barrier(flags) meet(0)
#define sub_group_barrier(flags) meet(0)

/* Combines the offers of the work-items from `first` to before `end` that are present. */
#define FOLD(T, name, first, end, identity, combined)                                                        \
    BUILTIN T name(T value)                                                                                  \
    {                                                                                                        \
        const struct offer *offers = meet(value);                                                            \
        T a = identity;                                                                                      \
        for (uint i = first, stop = end; i < stop; i++) {                                                    \
            T b = offers[i].value;                                                                           \
            a = offers[i].is_present ? combined : a;                                                         \
        }                                                                                                    \
        return a;                                                                                            \
    }

#define FOLDS(T, name, first, end)                                                                           \
    FOLD(T, name##_add, first, end, 0, a + b)                                                                \
    FOLD(T, name##_min, first, end, GREATEST(T), min(a, b))                                                  \
    FOLD(T, name##_max, first, end, LEAST(T), max(a, b))

#define REDUCTIONS_AND_SCANS(T, scope, first, size)                                                          \
    FOLDS(T, scope##_reduce, first, first + size)                                                            \
    FOLDS(T, scope##_scan_inclusive, first, current_item->linear_id + 1)                                     \
    FOLDS(T, scope##_scan_exclusive, first, current_item->linear_id)

#define VALUE_OF(T, name, linear_id)                                                                         \
    BUILTIN T name(T value, uint index)                                                                      \
    {                                                                                                        \
        return meet(value)[(linear_id) % current_item->group_size].value;                                    \
    }

#define COLLECTIVES(T)                                                                                       \
    REDUCTIONS_AND_SCANS(T, work_group, 0, current_item->group_size)                                         \
    REDUCTIONS_AND_SCANS(T, sub_group, SUB_GROUP_START, get_sub_group_size())                                \
    REDUCTIONS_AND_SCANS(T, sub_group_non_uniform, SUB_GROUP_START, get_sub_group_size())                    \
    VALUE_OF(T, work_group_broadcast, index)                                                                 \
    VALUE_OF(T, sub_group_broadcast, SUB_GROUP_START + index)                                                \
    VALUE_OF(T, sub_group_shuffle, SUB_GROUP_START + index)                                                  \
    VALUE_OF(T, sub_group_shuffle_xor, current_item->linear_id ^ index)                                      \
    VALUE_OF(T, sub_group_shuffle_up, current_item->linear_id - index)                                       \
    VALUE_OF(T, sub_group_shuffle_down, current_item->linear_id + index)

EACH_INTEGER(COLLECTIVES)

#define sub_group_any(predicate) sub_group_reduce_max((predicate) != 0)
#define sub_group_all(predicate) sub_group_reduce_min((predicate) != 0)
#define sub_group_non_uniform_any sub_group_any
#define sub_group_non_uniform_all sub_group_all
#define sub_group_elect() (sub_group_scan_exclusive_add(1) == 0)
#define sub_group_ballot(predicate)                                                                          \
    ((uint4){sub_group_reduce_add((uint)((predicate) != 0) << get_sub_group_local_id())})

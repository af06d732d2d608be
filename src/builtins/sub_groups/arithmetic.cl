/* Reductions and scans. Those that all work-items must reach are the same as those that only some do. */
#include "lanes.h"

#define AS_IT_IS(x) (x)
#define AS_BIT(x) ((x) != 0)

/* `normal` is applied to operands and results. */
#define REDUCE_AND_SCANS(type, prefix, name, operation, normal)                                              \
    JET_OVERLOAD type prefix##_reduce_##name(type x)                                                         \
    {                                                                                                        \
        return normal(PASTE(__jet_lanes_reduce_, operation)(normal(x), WIDTH));                              \
    }                                                                                                        \
    JET_OVERLOAD type prefix##_scan_inclusive_##name(type x)                                                 \
    {                                                                                                        \
        return normal(PASTE(__jet_lanes_scan_, operation)(normal(x)));                                       \
    }                                                                                                        \
    JET_OVERLOAD type prefix##_scan_exclusive_##name(type x)                                                 \
    {                                                                                                        \
        return normal(PASTE(__jet_lanes_prescan_, operation)(normal(x)));                                    \
    }

#define NON_UNIFORM(type, name, operation, normal)                                                           \
    REDUCE_AND_SCANS(type, sub_group_non_uniform, name, operation, normal)                                   \
    JET_OVERLOAD type sub_group_clustered_reduce_##name(type x, uint cluster_size)                           \
    {                                                                                                        \
        return normal(PASTE(__jet_lanes_reduce_, operation)(normal(x), cluster_size));                       \
    }

#define OPERATION(name, operation)                                                                           \
    JET_OVERLOAD TYPE PASTE(__jet_lanes_reduce_, operation)(TYPE value, uint size);                          \
    JET_OVERLOAD TYPE PASTE(__jet_lanes_scan_, operation)(TYPE value);                                       \
    JET_OVERLOAD TYPE PASTE(__jet_lanes_prescan_, operation)(TYPE value);                                    \
    NON_UNIFORM(TYPE, name, operation, AS_IT_IS)

#define SCALARS_ONLY
#define TEMPLATE "builtins/sub_groups/arithmetic.inc"
#include "builtins/families/template/each_type.h"

NON_UNIFORM(int, logical_and, and, AS_BIT)
NON_UNIFORM(int, logical_or, or, AS_BIT)
NON_UNIFORM(int, logical_xor, xor, AS_BIT)

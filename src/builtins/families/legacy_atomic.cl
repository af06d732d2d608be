/* The atomic functions of OpenCL C 1.x, under both their names. They order no other access. */
#include "template/types.h"

#define UPDATE(name, builtin, type, space)                                                                   \
    JET_OVERLOAD type name(volatile space type *p, type operand)                                             \
    {                                                                                                        \
        return builtin((space type *)p, operand, __ATOMIC_RELAXED);                                          \
    }

#define STEP(name, builtin, type, space)                                                                     \
    JET_OVERLOAD type name(volatile space type *p)                                                           \
    {                                                                                                        \
        return builtin((space type *)p, 1, __ATOMIC_RELAXED);                                                \
    }

#define COMPARE_EXCHANGE(name, type, space)                                                                  \
    JET_OVERLOAD type name(volatile space type *p, type expected, type desired)                              \
    {                                                                                                        \
        __atomic_compare_exchange_n((space type *)p, &expected, desired, false, __ATOMIC_RELAXED,            \
                                    __ATOMIC_RELAXED);                                                       \
        return expected;                                                                                     \
    }

#define FLOAT_EXCHANGE(name, space)                                                                          \
    JET_OVERLOAD float name(volatile space float *p, float value)                                            \
    {                                                                                                        \
        return as_float(name((volatile space int *)p, as_int(value)));                                       \
    }

#define INTEGER_ATOMICS(prefix, type, space)                                                                 \
    UPDATE(prefix##_add, __atomic_fetch_add, type, space)                                                    \
    UPDATE(prefix##_sub, __atomic_fetch_sub, type, space)                                                    \
    UPDATE(prefix##_min, __atomic_fetch_min, type, space)                                                    \
    UPDATE(prefix##_max, __atomic_fetch_max, type, space)                                                    \
    UPDATE(prefix##_and, __atomic_fetch_and, type, space)                                                    \
    UPDATE(prefix##_or, __atomic_fetch_or, type, space)                                                      \
    UPDATE(prefix##_xor, __atomic_fetch_xor, type, space)                                                    \
    UPDATE(prefix##_xchg, __atomic_exchange_n, type, space)                                                  \
    STEP(prefix##_inc, __atomic_fetch_add, type, space)                                                      \
    STEP(prefix##_dec, __atomic_fetch_sub, type, space)                                                      \
    COMPARE_EXCHANGE(prefix##_cmpxchg, type, space)

#define ATOMICS(space)                                                                                       \
    INTEGER_ATOMICS(atomic, int, space)                                                                      \
    INTEGER_ATOMICS(atomic, uint, space)                                                                     \
    FLOAT_EXCHANGE(atomic_xchg, space)                                                                       \
    INTEGER_ATOMICS(atom, int, space)                                                                        \
    INTEGER_ATOMICS(atom, uint, space)                                                                       \
    INTEGER_ATOMICS(atom, long, space)                                                                       \
    INTEGER_ATOMICS(atom, ulong, space)

ATOMICS(__global)
ATOMICS(__local)

/*
 * The C11 atomic functions. Every scope is the whole system's. An order that is not relaxed is made
 * sequentially consistent, which takes the same instructions, except in a store.
 */
#include "template/types.h"

#define ATOMIC PASTE(atomic_, ELEMENT)
#define LIST(...) __VA_ARGS__
#define EACH_ATOMIC_SPACE(define) define(__global) define(__local) define(__generic)

/* Defines the forms of `name` that leave out the order or the scope, and begins name_explicit. */
#define ATOMIC_FUNCTION(result, name, parameters, arguments)                                                 \
    JET_OVERLOAD result name##_explicit(LIST parameters, memory_order order);                                \
    JET_OVERLOAD result name##_explicit(LIST parameters, memory_order order, memory_scope scope UNUSED)      \
    {                                                                                                        \
        return name##_explicit(LIST arguments, order);                                                       \
    }                                                                                                        \
    JET_OVERLOAD result name(LIST parameters)                                                                \
    {                                                                                                        \
        return name##_explicit(LIST arguments, memory_order_seq_cst);                                        \
    }                                                                                                        \
    JET_OVERLOAD result name##_explicit(LIST parameters, memory_order order)

#define IN_ORDER(builtin, ...)                                                                               \
    (order == memory_order_relaxed ? builtin(__VA_ARGS__, __ATOMIC_RELAXED)                                  \
                                   : builtin(__VA_ARGS__, __ATOMIC_SEQ_CST))

#define SCALARS_ONLY
#define TEMPLATE "../atomic.inc"
#include "template/each_atomic_type.h"

#define FLAG_FUNCTIONS(space)                                                                                \
    ATOMIC_FUNCTION(bool, atomic_flag_test_and_set, (volatile space atomic_flag * flag), (flag))             \
    {                                                                                                        \
        return atomic_exchange_explicit(flag, 1, order) != 0;                                                \
    }                                                                                                        \
    ATOMIC_FUNCTION(void, atomic_flag_clear, (volatile space atomic_flag * flag), (flag))                    \
    {                                                                                                        \
        atomic_store_explicit(flag, 0, order);                                                               \
    }

EACH_ATOMIC_SPACE(FLAG_FUNCTIONS)

/* Clang declares the value that is stored to a half as atomic too. */
#define HALF_STORE(space)                                                                                    \
    JET_OVERLOAD void atomic_store(volatile space atomic_half *object, atomic_half value)                    \
    {                                                                                                        \
        store_in_order(object, *(half *)&value, memory_order_seq_cst);                                       \
    }                                                                                                        \
    JET_OVERLOAD void atomic_store_explicit(volatile space atomic_half *object, atomic_half value,           \
                                            memory_order order)                                              \
    {                                                                                                        \
        store_in_order(object, *(half *)&value, order);                                                      \
    }                                                                                                        \
    JET_OVERLOAD void atomic_store_explicit(volatile space atomic_half *object, atomic_half value,           \
                                            memory_order order, memory_scope scope UNUSED)                   \
    {                                                                                                        \
        store_in_order(object, *(half *)&value, order);                                                      \
    }

EACH_ATOMIC_SPACE(HALF_STORE)

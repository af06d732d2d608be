/* Work-items change only at barriers, so plain reads and writes are atomic. */
#pragma once

#include "numbers.h"

typedef int atomic_int, atomic_flag;
typedef uint atomic_uint;

#define mem_fence(flags) ((void)0)

#define UPDATE(T, name, value)                                                                               \
    BUILTIN T name(volatile T *word, T operand)                                                              \
    {                                                                                                        \
        T old = *word;                                                                                       \
        *word = value;                                                                                       \
        return old;                                                                                          \
    }

#define BOTH_UPDATES(T, name, value) UPDATE(T, atomic_##name, value) UPDATE(T, atomic_fetch_##name, value)

#define ATOMICS(T)                                                                                           \
    BOTH_UPDATES(T, add, old + operand)                                                                      \
    BOTH_UPDATES(T, sub, old - operand)                                                                      \
    BOTH_UPDATES(T, min, min(old, operand))                                                                  \
    BOTH_UPDATES(T, max, max(old, operand))                                                                  \
    BOTH_UPDATES(T, or, old | operand)                                                                       \
    BOTH_UPDATES(T, and, (old & operand))                                                                    \
    BOTH_UPDATES(T, xor, old ^ operand)                                                                      \
    UPDATE(T, atomic_xchg, operand)                                                                          \
    BUILTIN T atomic_cmpxchg(volatile T *word, T expected, T desired)                                        \
    {                                                                                                        \
        return atomic_xchg(word, *word == expected ? desired : *word);                                       \
    }                                                                                                        \
    BUILTIN bool atomic_compare_exchange_strong(volatile T *word, T *expected, T desired)                    \
    {                                                                                                        \
        T wanted = *expected;                                                                                \
        *expected = atomic_cmpxchg(word, wanted, desired);                                                   \
        return *expected == wanted;                                                                          \
    }

ATOMICS(int)
ATOMICS(uint)

#define atomic_inc(word) atomic_add(word, 1)
#define atomic_dec(word) atomic_sub(word, 1)
#define atomic_load(word) (*(word))
#define atomic_store atomic_xchg
#define atomic_exchange atomic_xchg
#define atomic_compare_exchange_weak atomic_compare_exchange_strong
#define atomic_flag_test_and_set(flag) (atomic_xchg(flag, 1) != 0)
#define atomic_flag_clear(flag) atomic_xchg(flag, 0)

#define atomic_load_explicit(word, ...) atomic_load(word)
#define atomic_store_explicit(word, value, ...) atomic_store(word, value)
#define atomic_exchange_explicit(word, value, ...) atomic_exchange(word, value)
#define atomic_fetch_add_explicit(word, value, ...) atomic_add(word, value)
#define atomic_fetch_sub_explicit(word, value, ...) atomic_sub(word, value)
#define atomic_fetch_min_explicit(word, value, ...) atomic_min(word, value)
#define atomic_fetch_max_explicit(word, value, ...) atomic_max(word, value)
#define atomic_fetch_or_explicit(word, value, ...) atomic_or(word, value)
#define atomic_fetch_and_explicit(word, value, ...) atomic_and(word, value)
#define atomic_fetch_xor_explicit(word, value, ...) atomic_xor(word, value)

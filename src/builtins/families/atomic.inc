/* Floating-point objects are accessed, and so compared, as their bits. */
#define BITS_AT(space, object) ((space UNSIGNED *)(object))
#define BITS(value) REINTERPRET(UNSIGNED, value)
#define FROM_BITS(bits) REINTERPRET(TYPE, (UNSIGNED)(bits))

#define ACCESSES(space)                                                                                      \
    JET_OVERLOAD void atomic_init(volatile space ATOMIC *object, TYPE value)                                 \
    {                                                                                                        \
        *(space TYPE *)object = value;                                                                       \
    }                                                                                                        \
    ATOMIC_FUNCTION(TYPE, atomic_load, (volatile space ATOMIC * object), (object))                           \
    {                                                                                                        \
        return FROM_BITS(IN_ORDER(__atomic_load_n, BITS_AT(space, object)));                                 \
    }                                                                                                        \
    HELPER void store_in_order(volatile space ATOMIC *object, TYPE value, memory_order order)                \
    {                                                                                                        \
        if (order == memory_order_release)                                                                   \
            __atomic_store_n(BITS_AT(space, object), BITS(value), __ATOMIC_RELEASE);                         \
        else                                                                                                 \
            IN_ORDER(__atomic_store_n, BITS_AT(space, object), BITS(value));                                 \
    }                                                                                                        \
    ATOMIC_FUNCTION(void, atomic_store, (volatile space ATOMIC * object, TYPE value), (object, value))       \
    {                                                                                                        \
        store_in_order(object, value, order);                                                                \
    }                                                                                                        \
    ATOMIC_FUNCTION(TYPE, atomic_exchange, (volatile space ATOMIC * object, TYPE value), (object, value))    \
    {                                                                                                        \
        return FROM_BITS(IN_ORDER(__atomic_exchange_n, BITS_AT(space, object), BITS(value)));                \
    }

#define STRONG_EXCHANGE(object, seen, desired, order)                                                        \
    __atomic_compare_exchange_n(object, seen, desired, false, order, order)

/* The order on failure is never stronger than the one on success. */
#define COMPARE_EXCHANGE(name, space, expected_space)                                                        \
    JET_OVERLOAD bool name##_explicit(volatile space ATOMIC *object, expected_space TYPE *expected,          \
                                      TYPE desired, memory_order order, memory_order on_failure UNUSED)      \
    {                                                                                                        \
        UNSIGNED seen = BITS(*expected);                                                                     \
        bool exchanged = IN_ORDER(STRONG_EXCHANGE, BITS_AT(space, object), &seen, BITS(desired));            \
        if (!exchanged)                                                                                      \
            *expected = FROM_BITS(seen);                                                                     \
        return exchanged;                                                                                    \
    }                                                                                                        \
    JET_OVERLOAD bool name##_explicit(volatile space ATOMIC *object, expected_space TYPE *expected,          \
                                      TYPE desired, memory_order order, memory_order on_failure,             \
                                      memory_scope scope UNUSED)                                             \
    {                                                                                                        \
        return name##_explicit(object, expected, desired, order, on_failure);                                \
    }                                                                                                        \
    JET_OVERLOAD bool name(volatile space ATOMIC *object, expected_space TYPE *expected, TYPE desired)       \
    {                                                                                                        \
        return name##_explicit(object, expected, desired, memory_order_seq_cst, memory_order_seq_cst);       \
    }

#define COMPARE_EXCHANGES(space, expected_space)                                                             \
    COMPARE_EXCHANGE(atomic_compare_exchange_strong, space, expected_space)                                  \
    COMPARE_EXCHANGE(atomic_compare_exchange_weak, space, expected_space)

#define FETCH(operation, space, operand_type)                                                                \
    ATOMIC_FUNCTION(TYPE, atomic_fetch_##operation, (volatile space ATOMIC * object, operand_type operand),  \
                    (object, operand))                                                                       \
    {                                                                                                        \
        return IN_ORDER(__atomic_fetch_##operation, (space TYPE *)object, (TYPE)operand);                    \
    }

#define ARITHMETIC_FETCHES(space)                                                                            \
    FETCH(add, space, TYPE)                                                                                  \
    FETCH(sub, space, TYPE)                                                                                  \
    FETCH(min, space, TYPE)                                                                                  \
    FETCH(max, space, TYPE)

#define BITWISE_FETCHES(space)                                                                               \
    FETCH(and, space, TYPE)                                                                                  \
    FETCH(or, space, TYPE)                                                                                   \
    FETCH(xor, space, TYPE)

#define POINTER_FETCHES(space)                                                                               \
    FETCH(add, space, ptrdiff_t)                                                                             \
    FETCH(sub, space, ptrdiff_t)

EACH_ATOMIC_SPACE(ACCESSES)

COMPARE_EXCHANGES(__global, __global)
COMPARE_EXCHANGES(__global, __local)
COMPARE_EXCHANGES(__global, __private)
COMPARE_EXCHANGES(__local, __global)
COMPARE_EXCHANGES(__local, __local)
COMPARE_EXCHANGES(__local, __private)
COMPARE_EXCHANGES(__generic, __generic)

EACH_ATOMIC_SPACE(ARITHMETIC_FETCHES)

#if !IS_FLOATING(ELEMENT)
EACH_ATOMIC_SPACE(BITWISE_FETCHES)
#endif

/* atomic_uintptr_t */
#if IS_UNSIGNED(ELEMENT) && BITS_OF(ELEMENT) == 64
EACH_ATOMIC_SPACE(POINTER_FETCHES)
#endif

HELPER TYPE sum(TYPE x, TYPE y)
{
#if IS_FLOATING(ELEMENT)
    return x + y;
#else
    return (TYPE)((UNSIGNED)x + (UNSIGNED)y);
#endif
}

HELPER TYPE product(TYPE x, TYPE y)
{
#if IS_FLOATING(ELEMENT)
    return x * y;
#else
    return (TYPE)((UNSIGNED)x * (UNSIGNED)y);
#endif
}

HELPER TYPE lesser(TYPE x, TYPE y)
{
#if IS_FLOATING(ELEMENT)
    return __builtin_elementwise_minnum(x, y);
#else
    return __builtin_elementwise_min(x, y);
#endif
}

HELPER TYPE greater(TYPE x, TYPE y)
{
#if IS_FLOATING(ELEMENT)
    return __builtin_elementwise_maxnum(x, y);
#else
    return __builtin_elementwise_max(x, y);
#endif
}

HELPER TYPE broadcast_from(size_t place, TYPE x)
{
    __jet_barrier();
    if (own_place() == place)
        SHARED_RESULT = x;
    __jet_barrier();
    return SHARED_RESULT;
}

JET_OVERLOAD TYPE work_group_broadcast(TYPE value, size_t x)
{
    return broadcast_from(x, value);
}

JET_OVERLOAD TYPE work_group_broadcast(TYPE value, size_t x, size_t y)
{
    return broadcast_from(place_of(x, y, 0), value);
}

JET_OVERLOAD TYPE work_group_broadcast(TYPE value, size_t x, size_t y, size_t z)
{
    return broadcast_from(place_of(x, y, z), value);
}

/* The first work-items each take a column of the slots, which is one chain of vectors. */
#define COLUMNS 16
#define REDUCE(name, combine)                                                                                \
    JET_OVERLOAD TYPE name(TYPE x)                                                                           \
    {                                                                                                        \
        SLOTS[own_place()] = x;                                                                              \
        __jet_barrier();                                                                                     \
        if (own_place() < COLUMNS) {                                                                         \
            for (size_t row = COLUMNS; row < group_size(); row += COLUMNS)                                   \
                if (row + own_place() < group_size())                                                        \
                    x = combine(x, SLOTS[row + own_place()]);                                                \
            SLOTS[own_place()] = x;                                                                          \
        }                                                                                                    \
        __jet_barrier();                                                                                     \
        if (own_place() == 0) {                                                                              \
            TYPE total = SLOTS[0];                                                                           \
            for (size_t i = 1; i < COLUMNS && i < group_size(); i++)                                         \
                total = combine(total, SLOTS[i]);                                                            \
            SHARED_RESULT = total;                                                                           \
        }                                                                                                    \
        __jet_barrier();                                                                                     \
        return SHARED_RESULT;                                                                                \
    }

#define SCAN(name, combine, identity, inclusive)                                                             \
    JET_OVERLOAD TYPE name(TYPE x)                                                                           \
    {                                                                                                        \
        SLOTS[own_place()] = x;                                                                              \
        __jet_barrier();                                                                                     \
        if (own_place() == 0) {                                                                              \
            TYPE before = SLOTS[0];                                                                          \
            if (!(inclusive))                                                                                \
                SLOTS[0] = (identity);                                                                       \
            for (size_t i = 1; i < group_size(); i++) {                                                      \
                TYPE after = combine(before, SLOTS[i]);                                                      \
                SLOTS[i] = (inclusive) ? after : before;                                                     \
                before = after;                                                                              \
            }                                                                                                \
        }                                                                                                    \
        __jet_barrier();                                                                                     \
        TYPE result = SLOTS[own_place()];                                                                    \
        __jet_barrier();                                                                                     \
        return result;                                                                                       \
    }

#define COLLECTIVES(operation, combine, identity)                                                            \
    REDUCE(work_group_reduce_##operation, combine)                                                           \
    SCAN(work_group_scan_inclusive_##operation, combine, identity, true)                                     \
    SCAN(work_group_scan_exclusive_##operation, combine, identity, false)

COLLECTIVES(add, sum, 0)
COLLECTIVES(min, lesser, MOST_OF(ELEMENT))
COLLECTIVES(max, greater, LEAST_OF(ELEMENT))

/* Only SPIR-V has these. */
COLLECTIVES(mul, product, 1)
#if !IS_FLOATING(ELEMENT) && !IS_UNSIGNED(ELEMENT)
COLLECTIVES(and, AND, -1)
COLLECTIVES(or, OR, 0)
COLLECTIVES(xor, XOR, 0)
#endif

JET_OVERLOAD TYPE bitselect(TYPE if_clear, TYPE if_set, TYPE mask)
{
    UNSIGNED chosen = REINTERPRET(UNSIGNED, mask);
    UNSIGNED bits = (REINTERPRET(UNSIGNED, if_clear) & ~chosen) | (REINTERPRET(UNSIGNED, if_set) & chosen);
    return REINTERPRET(TYPE, bits);
}

/* As select must, ?: tests a scalar against zero, and the top bit of each component of a vector. */
JET_OVERLOAD TYPE select(TYPE if_false, TYPE if_true, SIGNED condition)
{
    return condition ? if_true : if_false;
}

JET_OVERLOAD TYPE select(TYPE if_false, TYPE if_true, UNSIGNED condition)
{
    return select(if_false, if_true, REINTERPRET(SIGNED, condition));
}

#if IS_FLOATING(ELEMENT)

/* The type of a comparison, which is true as 1 in a scalar and as -1 in a vector. */
#define TRUTH __typeof__((TYPE)0 == (TYPE)0)

#define COMPARISON(name, expression)                                                                         \
    JET_OVERLOAD TRUTH name(TYPE x, TYPE y)                                                                  \
    {                                                                                                        \
        return expression;                                                                                   \
    }

#define CLASSIFICATION(name, expression)                                                                     \
    JET_OVERLOAD TRUTH name(TYPE x)                                                                          \
    {                                                                                                        \
        return expression;                                                                                   \
    }

#define EXPONENT_MASK REINTERPRET(SIGNED, SPLAT(ELEMENT, INFINITY))

COMPARISON(isequal, x == y)
COMPARISON(isnotequal, x != y)
COMPARISON(isgreater, x > y)
COMPARISON(isgreaterequal, x >= y)
COMPARISON(isless, x < y)
COMPARISON(islessequal, x <= y)
COMPARISON(islessgreater, (x < y) | (x > y))
COMPARISON(isordered, (x == x) & (y == y))
COMPARISON(isunordered, (x != x) | (y != y))

CLASSIFICATION(isnan, x != x)
CLASSIFICATION(isinf, __builtin_elementwise_abs(x) == SPLAT(ELEMENT, INFINITY))
CLASSIFICATION(isfinite, __builtin_elementwise_abs(x) < SPLAT(ELEMENT, INFINITY))
CLASSIFICATION(isnormal, isfinite(x) & ((REINTERPRET(SIGNED, x) & EXPONENT_MASK) != (SIGNED)0))
CLASSIFICATION(signbit, REINTERPRET(SIGNED, x) < (SIGNED)0)

#elif !IS_UNSIGNED(ELEMENT)

#define TOP_BIT_OF_COMPONENTS(name, combine)                                                                 \
    JET_OVERLOAD int name(TYPE x)                                                                            \
    {                                                                                                        \
        ELEMENT bits = COMPONENT(x, 0);                                                                      \
        for (int i = 1; i < LENGTH; i++)                                                                     \
            bits = bits combine COMPONENT(x, i);                                                             \
        return bits < 0;                                                                                     \
    }

TOP_BIT_OF_COMPONENTS(any, |)
TOP_BIT_OF_COMPONENTS(all, &)

#endif

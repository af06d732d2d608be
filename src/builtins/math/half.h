/*
 * What the functions of half are written with. They are part of the float instance of a template: they
 * compute in REAL, where every half is a normal number with 13 bits to spare, and round once.
 */
#ifndef HALF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define HALF WIDE(half)
#define HALF_BITS WIDE(ushort)

/* Defining one overload of a builtin hides Clang's declarations of the others, so these declare float's. */
#define UNARY_AS_FLOAT(name)                                                                                 \
    BUILTIN REAL name(REAL);                                                                                 \
    UNARY(name, name(x))
#define BINARY_AS_FLOAT(name)                                                                                \
    BUILTIN REAL name(REAL, REAL);                                                                           \
    BINARY(name, name(x, y))

/* `value` is an expression of the REAL x, or of x and y. */
#define UNARY(name, value)                                                                                   \
    BUILTIN HALF name(HALF first)                                                                            \
    {                                                                                                        \
        REAL x = widen(first);                                                                               \
        return narrow(value);                                                                                \
    }
#define BINARY(name, value)                                                                                  \
    BUILTIN HALF name(HALF first, HALF second)                                                               \
    {                                                                                                        \
        REAL x = widen(first);                                                                               \
        REAL y = widen(second);                                                                              \
        return narrow(value);                                                                                \
    }

/* For a builtin whose last parameter is a __private pointer to `type`. */
#define HALF_IN_OTHER_SPACES(...) RETURNING_IN_OTHER_SPACES(HALF, __VA_ARGS__)
#endif

HELPER REAL widen(HALF x)
{
    return CONVERT(x, REAL);
}

HELPER HALF narrow(REAL x)
{
    return CONVERT(x, HALF);
}

#if IS_HALF(ELEMENT)

HELPER RESULT wrapped(TYPE x, enum rounding rounding)
{
    return wrapped(CAST(VECTOR(float), x), rounding);
}

HELPER RESULT saturated(TYPE x, enum rounding rounding)
{
    return saturated(CAST(VECTOR(float), x), rounding);
}

#elif IS_FLOATING(ELEMENT)

/* TOWARD_ZERO is left to the cast. */
HELPER TYPE round_for_cast(TYPE x, enum rounding rounding)
{
    switch (rounding) {
    case TO_NEAREST:
        return __builtin_elementwise_rint(x);
    case TOWARD_ZERO:
        return x;
    case UPWARD:
        return __builtin_elementwise_ceil(x);
    case DOWNWARD:
        return __builtin_elementwise_floor(x);
    }
}

#if IS_UNSIGNED(RESULT_ELEMENT)
JET_OVERLOAD RESULT saturating_cast(TYPE x) __asm(SATURATING_CAST("fptoui", RESULT_ELEMENT));
#else
JET_OVERLOAD RESULT saturating_cast(TYPE x) __asm(SATURATING_CAST("fptosi", RESULT_ELEMENT));
#endif
JET_OVERLOAD VECTOR(int) saturating_cast_to_int(TYPE x) __asm(SATURATING_CAST("fptosi", int));

HELPER RESULT saturated(TYPE x, enum rounding rounding)
{
    return saturating_cast(round_for_cast(x, rounding));
}

/* Out of range, this gives what a cast in a program does. */
HELPER RESULT wrapped(TYPE x, enum rounding rounding)
{
#if BITS_OF(RESULT_ELEMENT) < 32
    return CAST(RESULT, saturating_cast_to_int(round_for_cast(x, rounding)));
#else
    return saturated(x, rounding);
#endif
}

#else

HELPER RESULT wrapped(TYPE x, enum rounding rounding UNUSED)
{
    return CAST(RESULT, x);
}

HELPER RESULT saturated(TYPE x, enum rounding rounding UNUSED)
{
#if LEAST_OF(ELEMENT) < LEAST_OF(RESULT_ELEMENT)
    x = __builtin_elementwise_max(x, SPLAT(ELEMENT, LEAST_OF(RESULT_ELEMENT)));
#endif
#if MOST_OF(ELEMENT) > MOST_OF(RESULT_ELEMENT)
    x = __builtin_elementwise_min(x, SPLAT(ELEMENT, MOST_OF(RESULT_ELEMENT)));
#endif
    return CAST(RESULT, x);
}

#endif

EACH_ROUNDING(CONVERSION, TOWARD_ZERO, , wrapped)
EACH_ROUNDING(CONVERSION, TOWARD_ZERO, _sat, saturated)

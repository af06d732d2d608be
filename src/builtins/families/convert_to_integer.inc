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

HELPER RESULT wrapped(TYPE x, enum rounding rounding)
{
    return frozen(CAST(RESULT, round_for_cast(x, rounding)));
}

/* Each ?: below has the form of a vector min or max instruction, which yields the bound for a NaN. */
HELPER RESULT saturated(TYPE x, enum rounding rounding)
{
    const TYPE least = SPLAT(ELEMENT, LEAST_OF(RESULT_ELEMENT));

#if !IS_UNSIGNED(RESULT_ELEMENT)
    x = x == x ? x : (TYPE)0;
#endif
    x = x > least ? x : least;
#if PRECISION_OF(RESULT_ELEMENT) <= PRECISION_OF(ELEMENT)
    const TYPE most = SPLAT(ELEMENT, MOST_OF(RESULT_ELEMENT));
    return CAST(RESULT, round_for_cast(x < most ? x : most, rounding));
#else
    /* Numbers near the limit are whole, so rounding carries none across it. */
    RESULT_MASK too_large = CAST(RESULT_MASK, x >= LIMIT_OF(RESULT_ELEMENT, ELEMENT));
    return too_large ? SPLAT(RESULT_ELEMENT, MOST_OF(RESULT_ELEMENT)) : wrapped(x, rounding);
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

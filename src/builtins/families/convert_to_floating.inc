HELPER RESULT rounded(TYPE x, enum rounding rounding UNUSED)
{
#if PRECISION_OF(ELEMENT) <= PRECISION_OF(RESULT_ELEMENT)
    return CAST(RESULT, x);
#elif IS_HALF(RESULT_ELEMENT) && IS_FLOATING(ELEMENT)
    return to_half(x, rounding);
#elif IS_HALF(RESULT_ELEMENT)
    /* An integer that float must round is far beyond the range of half. */
    return to_half(CAST(VECTOR(float), x), rounding);
#else
    RESULT nearest = CAST(RESULT, x);
#if IS_FLOATING(ELEMENT)
    RESULT_MASK above = CAST(RESULT_MASK, CAST(TYPE, nearest) > x);
    RESULT_MASK below = CAST(RESULT_MASK, CAST(TYPE, nearest) < x);
#else
    /* The largest integers round up to a number that cannot be cast back. */
    RESULT_MASK too_large = nearest >= LIMIT_OF(ELEMENT, RESULT_ELEMENT);
    TYPE back = frozen(CAST(TYPE, nearest));
    RESULT_MASK above = CAST(RESULT_MASK, back > x) | too_large;
    RESULT_MASK below = CAST(RESULT_MASK, back < x) & ~too_large;
#endif
    return REINTERPRET(RESULT, redirect(REINTERPRET(RESULT_MASK, nearest), above, below, rounding));
#endif
}

EACH_ROUNDING(CONVERSION, TO_NEAREST, , rounded)

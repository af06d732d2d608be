HELPER RESULT rounded(TYPE x, enum rounding rounding UNUSED)
{
    RESULT nearest = CAST(RESULT, x);

#if PRECISION_OF(ELEMENT) <= PRECISION_OF(RESULT_ELEMENT)
    return nearest;
#else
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

HELPER TYPE to_half(VECTOR(float) x, enum rounding rounding)
{
    TYPE nearest = CAST(TYPE, x);
    VECTOR(float) back = CAST(VECTOR(float), nearest);
    SIGNED above = CAST(SIGNED, back > x);
    SIGNED below = CAST(SIGNED, back < x);
    return REINTERPRET(TYPE, redirect(REINTERPRET(SIGNED, nearest), above, below, rounding));
}

/* Rounding twice does no harm if the first step truncates and leaves an inexact result odd. */
HELPER TYPE to_half(VECTOR(double) x, enum rounding rounding)
{
    VECTOR(float) nearest = CAST(VECTOR(float), x);
    VECTOR(int) above = CAST(VECTOR(int), CAST(VECTOR(double), nearest) > x);
    VECTOR(int) below = CAST(VECTOR(int), CAST(VECTOR(double), nearest) < x);
    VECTOR(int) truncated = redirect(REINTERPRET(VECTOR(int), nearest), above, below, TOWARD_ZERO);
    return to_half(REINTERPRET(VECTOR(float), truncated | ((above | below) & 1)), rounding);
}

HELPER TYPE redirect(TYPE bits, TYPE above, TYPE below, enum rounding rounding)
{
    const TYPE none = 0;
    const TYPE one = 1;
    TYPE negative = bits >> (BITS_OF(ELEMENT) - 1);
    TYPE step_up = negative | one;

    switch (rounding) {
    case TO_NEAREST:
        return bits;
    case TOWARD_ZERO:
        return bits - ((negative ? below : above) ? one : none);
    case UPWARD:
        return bits + (below ? step_up : none);
    case DOWNWARD:
        return bits - (above ? step_up : none);
    }
}

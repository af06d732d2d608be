/* A field may be empty or fill the element, so a shift may be by the full width, which must not be used. */

#if LENGTH == 1 && !IS_UNSIGNED(ELEMENT)
HELPER UNSIGNED PASTE(low_bits_, UNSIGNED)(uint count)
{
    return count == 0 ? 0 : (UNSIGNED)-1 >> (BITS_OF(ELEMENT) - count);
}
#endif

#define LOW_BITS(count) ((UNSIGNED)PASTE(low_bits_, UNSIGNED_OF(ELEMENT))(count))
#define DISTANCE(bits) SPLAT(UNSIGNED_OF(ELEMENT), (bits) % BITS_OF(ELEMENT))

JET_OVERLOAD TYPE bitfield_insert(TYPE base, TYPE insert, uint offset, uint count)
{
    UNSIGNED field = LOW_BITS(count) << DISTANCE(offset);
    UNSIGNED moved = CAST(UNSIGNED, insert) << DISTANCE(offset);
    return CAST(TYPE, (CAST(UNSIGNED, base) & ~field) | (moved & field));
}

JET_OVERLOAD UNSIGNED bitfield_extract_unsigned(TYPE base, uint offset, uint count)
{
    return CAST(UNSIGNED, base) >> DISTANCE(offset) & LOW_BITS(count);
}

JET_OVERLOAD SIGNED bitfield_extract_signed(TYPE base, uint offset, uint count)
{
    SIGNED at_top = CAST(SIGNED, CAST(UNSIGNED, base) << DISTANCE(BITS_OF(ELEMENT) - offset - count));
    return count == 0 ? (SIGNED)0 : (SIGNED)(at_top >> DISTANCE(BITS_OF(ELEMENT) - count));
}

JET_OVERLOAD TYPE bit_reverse(TYPE base)
{
    return __builtin_elementwise_bitreverse(base);
}

#undef DISTANCE
#undef LOW_BITS

/* Arithmetic that may overflow is done unsigned, where it wraps. */

JET_OVERLOAD TYPE min(TYPE x, TYPE y)
{
    return __builtin_elementwise_min(x, y);
}

JET_OVERLOAD TYPE max(TYPE x, TYPE y)
{
    return __builtin_elementwise_max(x, y);
}

JET_OVERLOAD TYPE clamp(TYPE x, TYPE least, TYPE most)
{
    return min(max(x, least), most);
}

#if LENGTH > 1
JET_OVERLOAD TYPE min(TYPE x, ELEMENT y)
{
    return min(x, (TYPE)y);
}

JET_OVERLOAD TYPE max(TYPE x, ELEMENT y)
{
    return max(x, (TYPE)y);
}

JET_OVERLOAD TYPE clamp(TYPE x, ELEMENT least, ELEMENT most)
{
    return clamp(x, (TYPE)least, (TYPE)most);
}
#endif

JET_OVERLOAD UNSIGNED abs(TYPE x)
{
#if IS_UNSIGNED(ELEMENT)
    return x;
#else
    return CAST(UNSIGNED, __builtin_elementwise_abs(x));
#endif
}

JET_OVERLOAD UNSIGNED abs_diff(TYPE x, TYPE y)
{
    return CAST(UNSIGNED, max(x, y)) - CAST(UNSIGNED, min(x, y));
}

JET_OVERLOAD TYPE add_sat(TYPE x, TYPE y)
{
    return __builtin_elementwise_add_sat(x, y);
}

JET_OVERLOAD TYPE sub_sat(TYPE x, TYPE y)
{
    return __builtin_elementwise_sub_sat(x, y);
}

JET_OVERLOAD TYPE hadd(TYPE x, TYPE y)
{
    return (x & y) + ((x ^ y) >> 1);
}

JET_OVERLOAD TYPE rhadd(TYPE x, TYPE y)
{
    return (x | y) - ((x ^ y) >> 1);
}

JET_OVERLOAD TYPE clz(TYPE x)
{
    return __builtin_elementwise_clzg(x, SPLAT(ELEMENT, BITS_OF(ELEMENT)));
}

JET_OVERLOAD TYPE ctz(TYPE x)
{
    return __builtin_elementwise_ctzg(x, SPLAT(ELEMENT, BITS_OF(ELEMENT)));
}

JET_OVERLOAD TYPE popcount(TYPE x)
{
    return __builtin_elementwise_popcount(x);
}

JET_OVERLOAD TYPE rotate(TYPE x, TYPE distance)
{
    return __builtin_elementwise_fshl(x, x, distance);
}

JET_OVERLOAD TYPE mul_hi(TYPE x, TYPE y)
{
    return CAST(TYPE, (CAST(WIDE, x) * CAST(WIDE, y)) >> BITS_OF(ELEMENT));
}

JET_OVERLOAD TYPE mad_hi(TYPE x, TYPE y, TYPE z)
{
    return CAST(TYPE, CAST(UNSIGNED, mul_hi(x, y)) + CAST(UNSIGNED, z));
}

JET_OVERLOAD TYPE mad_sat(TYPE x, TYPE y, TYPE z)
{
    WIDE exact = CAST(WIDE, x) * CAST(WIDE, y) + CAST(WIDE, z);
    exact = __builtin_elementwise_max(exact, SPLAT(WIDE_OF(ELEMENT), LEAST_OF(ELEMENT)));
    return CAST(TYPE, __builtin_elementwise_min(exact, SPLAT(WIDE_OF(ELEMENT), MOST_OF(ELEMENT))));
}

#if BITS_OF(ELEMENT) < 64
JET_OVERLOAD WIDE upsample(TYPE high, UNSIGNED low)
{
    return (CAST(WIDE, high) << BITS_OF(ELEMENT)) | CAST(WIDE, low);
}
#endif

#if BITS_OF(ELEMENT) == 32
/* The product of two valid operands can take 48 bits, of which the low 32 are the result. */
JET_OVERLOAD TYPE mul24(TYPE x, TYPE y)
{
    return CAST(TYPE, CAST(UNSIGNED, x) * CAST(UNSIGNED, y));
}

JET_OVERLOAD TYPE mad24(TYPE x, TYPE y, TYPE z)
{
    return CAST(TYPE, CAST(UNSIGNED, mul24(x, y)) + CAST(UNSIGNED, z));
}
#endif

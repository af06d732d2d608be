/* Floating-point code whose result is exact for a reason other than the order of its operations. */
#include "generator.h"

/* It is exact however it is computed. Six such factors neither overflow nor give a subnormal number. */
static const char *scaled_short(const char *type)
{
    const char *value = expression(SCALAR(SHORT), 1);
    return text("(%s)(%s | 1) * 0x1p%df", type, value, chance(50) ? between(-20, -12) : between(-4, 4));
}

/* Each step is one operation between volatiles, so relaxed math has nothing to rearrange. */
const char *volatile_steps(unsigned depth __attribute__((unused)))
{
    if (!uses(RELAXED_MATH))
        return NULL;
    const char *type = chance(15) ? "double" : "float";
    const char *operands[] = {"carried", "other", "third"};
    const char *start = "";
    for (size_t i = 0; i < JET_COUNT(operands); i++)
        start = text("%s%s %s = %s;\n", start, type, operands[i], scaled_short(type));

    bool repeats = chance(40), is_array = chance(25);
    int count = between(2, 5);
    const char *steps = is_array ? text("volatile %s step[%d];\n", type, count) : "";
    const char *last = PICK(operands);
    for (int i = 0; i < count; i++) {
        const char *sign = !repeats && chance(15) ? "*" : i % 2 == chance(15) ? "+" : "-";
        const char *name = text(is_array ? "step[%d]" : "step%d", i);
        steps = text("%s%s%s = %s %s %s;\n", steps, is_array ? "" : text("volatile %s ", type), name, last,
                     sign, PICK(operands));
        last = name;
    }
    steps = text("%scarried = %s;\n", steps, last);
    if (repeats)
        steps = text("for (int round = 0; round < small; round++) {\n%s}\n", steps);
    /* The sign of a zero is free. */
    return text("{\n%s%ssum += as_uint((float)carried) * 2 + (carried < 0);\n}\n", start, steps);
}

/* The values stay within 63 bits, so that the result is the same if a long long has 64 bits or 128. */
const char *long_long_math(struct type type, unsigned depth)
{
    if (!uses(LONG_LONG))
        return NULL;
    bool is_signed = chance(50);
    const char *wide = is_signed ? "long long" : "unsigned long long";
    struct type real = SCALAR(ONE_OF(FLOAT, DOUBLE));
    const char *value = expression(SCALAR(is_signed ? INT : UINT), depth);
    const char *factor = text("%d", between(1, 1 << 29));
    if (chance(50))
        value = text("(%s)((%s)%s * %s.0f)", wide, type_name(real), value, factor);
    else
        value = text("(%s * %s%s)", value, factor, is_signed ? "LL" : "ULL");
    if (chance(30))
        value = text("(%s %s %s)", value, ONE_TEXT_OF("/", "%", "+"), ONE_TEXT_OF("len", "small", "1000003"));
    if (chance(40))
        return converted(text("(long)%s", value), SCALAR(LONG), type);
    return converted(text("(long)((%s)%s * 0.25f)", type_name(real), value), SCALAR(LONG), type);
}

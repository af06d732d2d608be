#include "types.h"

#include "generator.h"

static const struct {
    const char *name;
    unsigned size;
} scalars[] = {
    [INT] = {"int", 4},        [UINT] = {"uint", 4},     [CHAR] = {"char", 1},     [UCHAR] = {"uchar", 1},
    [SHORT] = {"short", 2},    [USHORT] = {"ushort", 2}, [LONG] = {"long", 8},     [ULONG] = {"ulong", 8},
    [HALF] = {"half", 2},      [FLOAT] = {"float", 4},   [DOUBLE] = {"double", 8}, [BOOL] = {"bool", 1},
    [RECORD] = {"record", 32},
};

const struct field record_fields[FIELD_COUNT] = {
    {"l", {LONG, 1}, 0}, {"i", {INT, 1}, 3}, {"s", {SHORT, 1}, 0}, {"c", {UCHAR, 1}, 2}, {"v", {UINT, 2}, 0},
};

const char *type_name(struct type type)
{
    return type.count == 1 ? scalars[type.scalar].name : text("%s%u", scalars[type.scalar].name, type.count);
}

unsigned type_size(struct type type)
{
    return scalars[type.scalar].size * (type.count == 3 ? 4 : type.count);
}

bool is_integer(struct type type)
{
    return type.scalar <= ULONG;
}

bool is_floating(struct type type)
{
    return type.scalar >= HALF && type.scalar <= DOUBLE;
}

bool same_type(struct type a, struct type b)
{
    return a.scalar == b.scalar && a.count == b.count;
}

struct type wrapping_type(struct type type)
{
    bool is_promoted = type.count == 1 && type_size(type) < 4;
    return (struct type){is_promoted ? UINT : type.scalar | 1, type.count};
}

struct type random_integer_type(void)
{
    return SCALAR(ONE_OF(INT, INT, INT, INT, UINT, UINT, UINT, CHAR, UCHAR, SHORT, USHORT, LONG, ULONG));
}

struct type random_type(void)
{
    struct type type = chance(22) && !uses(RELAXED_MATH) ? SCALAR(ONE_OF(HALF, FLOAT, FLOAT, FLOAT, DOUBLE))
                                                         : random_integer_type();
    if (chance(20))
        type.count = chance(10) ? ONE_OF(8, 8, 16) : ONE_OF(2, 3, 4, 4);
    return type;
}

const char *random_index_type(void)
{
    return ONE_TEXT_OF("int", "int", "int", "uint", "uint", "size_t", "long");
}

const char *constant(struct type type)
{
    if (is_floating(type))
        return text("(%s)%.3ff", type_name(type), (between(0, 80) * (chance(30) ? -1 : 1) + 8) / 8.0);
    const char *digits = chance(25)
                             ? ONE_TEXT_OF("-1", "-8", "127", "255", "0x8000", "0x7fffffff", "0x80000000",
                                           "0xffffffff", "0xfffffff0", "2654435761", "0x100000000")
                             : text("%d", between(1, 33) % 33);
    return same_type(type, SCALAR(INT)) && !digits[1] ? digits : text("(%s)%s", type_name(type), digits);
}

static const char *with_count(const char *value, struct type from, unsigned count)
{
    if (from.count == count)
        return value;
    if (from.count == 1)
        return text("(%s)(%s)", type_name((struct type){from.scalar, count}), value);
    value = text("(%s).s", value);
    for (unsigned i = 0; i < count; i++)
        value = text("%s%x", value, choose(from.count));
    return value;
}

const char *converted(const char *value, struct type from, struct type to)
{
    if (from.scalar == BOOL)
        return converted(text("(int)%s", value), SCALAR(INT), to);
    value = with_count(value, from, to.count);
    from.count = to.count;
    if (from.scalar == to.scalar)
        return value;

    const char *name = type_name(to);
    if (is_floating(from) && is_integer(to))
        return text("convert_%s_sat(%s)", name, value);
    if (is_integer(from) && is_floating(to))
        return text("(convert_%s(%s) * (%s)0.03125f)", name,
                    converted(value, from, (struct type){SHORT, to.count}), name);
    return text(to.count == 1 ? "(%s)%s" : "convert_%s(%s)", name, value);
}

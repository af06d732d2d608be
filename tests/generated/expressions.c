/*
 * Expressions without side effects. In a pattern:
 *
 *     $T  the type             $e  an expression of it    $1  the first of those again
 *     $k  a constant of it     $d  a positive divisor     $c  a condition
 */
#include "generator.h"

#include <string.h>

static const char *const wrapping_patterns[] = {
    "$e + $e", "$e + $e",  "$e + $k",  "$e - $e", "$e * $e",
    "$e * $k", "$e << $e", "$e << $k", "-$e",     "$e * $k + $e",
};

static const char *const integer_patterns[] = {
    "$e ^ $e",
    "$e & $e",
    "$e | $e",
    "$e ^ $k",
    "$e & $k",
    "$e | $k",
    "~$e",
    "$e >> $k",
    "$e >> $e",
    "$e / $d",
    "$e % $d",
    "$e % $d",
    "min($e, $e)",
    "max($e, $e)",
    "$c ? $e : $e",
    "$c ? $e : $e",
    "$e < $e ? $e : $k",
    "add_sat($e, $e)",
    "sub_sat($e, $e)",
    "mul_hi($e, $e)",
    "rotate($e, $e)",
    "clz($e)",
    "popcount($e)",
    "hadd($e, $e)",
    "clamp($e, ($T)1, ($T)99)",
};

/* A vector's ?: would evaluate both sides. */
static const char *const scalar_patterns[] = {"$e > 0 ? $e / $1 : $k", "$e > 0 ? $e % $1 : $k", "$c"};

/* All are exact or correctly rounded. Adding 0 hides which zero fmin and fmax pick. */
static const char *const floating_patterns[] = {
    "$e + $e",
    "$e - $e",
    "$e * $e",
    "$e * $k + $e",
    "fma($e, $k, $e)",
    "-$e",
    "fabs($e)",
    "floor($e)",
    "rint($e)",
    "$c ? $e : $e",
    "fmin($e, $e) + ($T)0",
    "fmax($e, $k) + ($T)0",
    "$e < $e ? $e : $k",
};

static const char *divisor(struct type type, unsigned depth)
{
    const char *name = type_name(type);
    switch (choose(3)) {
    case 0:
        return text("(%s)%d", name, ONE_OF(2, 3, 4, 7, 8, 10, 16, 32, 100));
    case 1:
        return text("(%s)%s", name, ONE_TEXT_OF("small", "len"));
    default:
        return text("((%s & (%s)63) + (%s)1)", expression(type, depth), name, name);
    }
}

static const char *expand(const char *pattern, struct type type, unsigned depth)
{
    const char *result = "";
    const char *first = NULL;
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 2) {
        const char *piece = first;
        switch (mark[1]) {
        case 'T':
            piece = type_name(type);
            break;
        case 'k':
            piece = constant(type);
            break;
        case 'd':
            piece = divisor(type, depth);
            break;
        case 'c':
            piece = condition(depth);
            break;
        case 'e':
            piece = expression(type, depth);
            first = first ? first : piece;
            break;
        }
        result = text("%s%.*s%s", result, (int)(mark - pattern), pattern, piece ? piece : "");
    }
    return text("%s%s", result, pattern);
}

static const char *operation(const char *pattern, struct type type, unsigned depth)
{
    return text("(%s)(%s)", type_name(type), expand(pattern, type, depth));
}

static const char *leaf(struct type type, unsigned depth)
{
    unsigned form = choose(20);
    if (form < 2)
        return constant(type);
    if (form < 5)
        return converted(text("(int)%s", random_atom()->text), SCALAR(INT), type);
    if (form < 7)
        return converted(text("(long)(%s)", linear_sum(random_index_type(), depth).text), SCALAR(LONG), type);
    if (form == 7)
        return converted(text("(bits + (uint)%s)", random_atom()->text), SCALAR(UINT), type);
    if (form == 8 && !gen.uniform)
        return converted(text("(ulong)get_global_id(%u)", choose(gen.test->dimensions)), SCALAR(ULONG), type);
    struct place place = random_read(depth);
    return converted(place.text, place.type, type);
}

static const char *vector_of_parts(struct type type, unsigned depth)
{
    struct type half = {type.scalar, type.count / 2};
    struct type rest = {type.scalar, type.count - half.count};
    const char *first = expression(half, depth);
    return text("(%s)(%s, %s)", type_name(type), first, expression(rest, depth));
}

/* The bytes of an integer type of another shape. */
static const char *reinterpreted(struct type type, unsigned depth)
{
    struct type from = random_integer_type();
    from.count = type_size(type) / type_size(from);
    if (type.count == 3 || from.count == 0 || from.count > 16)
        from = type;
    return text("as_%s(%s)", type_name(type), expression(from, depth));
}

/* May be NULL. */
static const char *of_some_feature(struct type type, unsigned depth)
{
    static const char *(*const forms[])(struct type, unsigned) = {
        use_of_overflow, overshooting_cast, long_long_math, overloaded_call, use_of_cursor, image_read};
    return PICK(forms)(type, depth);
}

static const char *compound(struct type type, unsigned depth)
{
    if (chance(12)) {
        struct type from = random_type();
        return converted(expression(from, depth), from, type);
    }
    if (type.count > 1 && chance(25))
        return vector_of_parts(type, depth);
    if (is_floating(type))
        return operation(PICK(floating_patterns), type, depth);
    if (chance(5))
        return reinterpreted(type, depth);
    if (type.count == 1 && chance(8))
        return operation(PICK(scalar_patterns), type, depth);
    if (chance(55))
        return operation(PICK(integer_patterns), type, depth);
    if (uses(SIGNED_OVERFLOW))
        return operation(PICK(wrapping_patterns), type, depth);
    return converted(operation(PICK(wrapping_patterns), wrapping_type(type), depth), wrapping_type(type),
                     type);
}

const char *expression(struct type type, unsigned depth)
{
    if (type.scalar == BOOL)
        return condition(depth);
    struct frame frame = enter_node(NODE_EXPRESSION, depth);
    const char *result = frame.depth > 0 && chance(70) ? of_some_feature(type, frame.depth - 1) : NULL;
    if (!result)
        result = frame.depth > 0 && chance(60) ? compound(type, frame.depth - 1) : leaf(type, frame.depth);
    leave_node(frame);
    return result;
}

const char *storable(struct type type, unsigned depth)
{
    const char *value = expression(type, depth);
    const char *name = type_name(type);
    return is_floating(type) ? text("clamp(%s, (%s)-1000, (%s)1000)", value, name, name) : value;
}

static const char *test(unsigned depth)
{
    static const char *const patterns[] = {"$e & 1",  "$e & 2",   "$e & 9",  "($e & 3) == 1", "$e % 3",
                                           "$e < $e", "$e >= $e", "$e > $k", "$e != $k",      "$e"};
    unsigned form = choose(10);
    if (form < 2) {
        struct scope outer = gen.scope;
        const char *result = guard();
        gen.scope = outer;
        return result;
    }
    if (form == 2) {
        const char *type = random_index_type();
        const char *sum = linear_sum(type, depth).text;
        const char *relation = ONE_TEXT_OF("<", ">=", "!=", "<=", ">");
        if (chance(40))
            return text("(%s)((uint)(%s) + bits) %s (%s)bits", type, sum, relation, type);
        return text("%s - %d %s n", sum, between(0, 20), relation);
    }
    if (form == 3) {
        struct type type = random_type();
        return expand(type.count == 1 ? "$e < $e" : ONE_TEXT_OF("any($e > $e)", "all($e <= $e)"), type,
                      depth);
    }
    struct type type = random_integer_type();
    return expand(PICK(patterns), type, depth);
}

const char *condition(unsigned depth)
{
    struct frame frame = enter_node(NODE_CONDITION, depth);
    const char *result =
        frame.depth > 0 && chance(20)
            ? expand(ONE_TEXT_OF("$c && $c", "$c || $c", "!$c", "!$c != !$c"), SCALAR(INT), frame.depth - 1)
            : test(frame.depth);
    leave_node(frame);
    return text("(%s)", result);
}

/* Indices with known bounds. A buffer is as long as its indices need, so that a stray lane meets the fence.
 */
#include "generator.h"

enum {
    MAX_TERM = 1 << 16,
};

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

struct bounded bounded_by(const char *name, bool uniform, int64_t low, int64_t high)
{
    struct bounded value = {.text = name, .uniform = uniform};
    EACH_LAUNCH (l) {
        value.low[l] = low;
        value.high[l] = high;
    }
    return value;
}

void add_atom(struct bounded atom)
{
    if (gen.scope.atom_count < MAX_ATOMS)
        gen.scope.atoms[gen.scope.atom_count++] = atom;
}

static struct bounded *random_atom_that_is(bool uniform)
{
    unsigned count = gen.scope.atom_count;
    unsigned i = choose(count);
    while (gen.scope.atoms[i].uniform != uniform)
        i = (i + 1) % count;
    return &gen.scope.atoms[i];
}

struct bounded *random_atom(void)
{
    /* The newest atom is the counter of the innermost loop. */
    struct bounded *newest = &gen.scope.atoms[gen.scope.atom_count - 1];
    if (chance(25) && (newest->uniform || !gen.uniform))
        return newest;
    return random_atom_that_is(chance(15) || gen.uniform);
}

/* An operation that keeps the order of numbers that are not negative. */
static struct bounded monotonic(struct bounded value, const char *type)
{
    const struct bounded *other = random_atom_that_is(true);
    int divisor = ONE_OF(2, 3, 4, 8, 16, 32);
    int step = between(1, 3);
    unsigned form = choose(4);
    EACH_LAUNCH (l) {
        int64_t *ends[] = {&value.low[l], &value.high[l]};
        for (unsigned i = 0; i < 2; i++) {
            int64_t end = *ends[i];
            *ends[i] = (int64_t[]){end / divisor, end >> step, greatest(end - step, 0),
                                   least(end, i ? other->high[l] : other->low[l])}[form];
        }
    }
    value.text =
        (const char *[]){text("(%s / %d)", value.text, divisor), text("(%s >> %d)", value.text, step),
                         text("(%s)max((int)%s - %d, 0)", type, value.text, step),
                         text("(%s)min((uint)%s, (uint)%s)", type, value.text, other->text)}[form];
    return value;
}

static struct bounded scrambled(struct bounded value, const char *type, unsigned depth)
{
    int mask = ONE_OF(1, 2, 3, 4, 7, 8, 15, 16, 24, 31, 32, 63, 255);
    if (uses(SIGNED_OVERFLOW) && chance(40)) {
        const char *hash = overflowing_hash(depth);
        const char *index = ONE_TEXT_OF(text("(%s & %d)", hash, mask), text("clamp(%s, 0, %d)", hash, mask),
                                        text("((%s & 0x7fffffff) %% %d)", hash, mask + 1),
                                        text("(%s %% %d)", hash, mask + 1));
        return bounded_by(text("(%s)%s", type, index), false, -mask, mask);
    }
    switch (choose(10)) {
    case 0:
        return bounded_by(text("(%s & %d)", value.text, mask), false, 0, mask);
    case 1:
        return bounded_by(text("(%s %% %d)", value.text, mask + 1), false, 0, mask);
    case 2:
        return bounded_by(text("(%s %% len)", value.text), false, 0, MAX_LENGTH - 1);
    case 3:
        return bounded_by(text("(%s)(uchar)(%s + %d)", type, value.text, 256 - mask), false, 0, UINT8_MAX);
    case 4:
        return bounded_by(text("(%s)(char)(%s + %d)", type, value.text, 127 - mask), false, INT8_MIN,
                          INT8_MAX);
    case 5:
        return bounded_by(text("(%s)(ushort)(%s - %d)", type, value.text, mask), false, 0, UINT16_MAX);
    case 6:
        return bounded_by(text("(%s)(%s & %d)", type, expression(SCALAR(INT), depth), mask), false, 0, mask);
    default:
        value.text = text(
            "(%s %s)", value.text,
            ONE_TEXT_OF(text("^ %d", mask), text("| %d", mask), text("& ~%d", mask), "^ small", "/ small"));
        EACH_LAUNCH (l) {
            value.low[l] = 0;
            value.high[l] += greatest(mask, MAX_SMALL);
        }
        return value;
    }
}

static struct bounded scaled(struct bounded value, const char *type)
{
    int number = ONE_OF(-1, -1, -1, 2, 2, 2, 3, 3, 4, 4, -2, 5, 8, 16, 17, 64, 1025);
    struct bounded factor =
        chance(35) ? *random_atom_that_is(true) : bounded_by(text("%d", number), true, number, number);
    struct bounded product = {.text = text("%s * (%s)%s", value.text, type, factor.text)};
    EACH_LAUNCH (l) {
        int64_t a = value.low[l] * factor.low[l], b = value.low[l] * factor.high[l];
        int64_t c = value.high[l] * factor.low[l], d = value.high[l] * factor.high[l];
        product.low[l] = least(least(a, b), least(c, d));
        product.high[l] = greatest(greatest(a, b), greatest(c, d));
        if (product.low[l] < -MAX_TERM || product.high[l] > MAX_TERM)
            return value;
    }
    return product;
}

static struct bounded term(const char *type, unsigned depth)
{
    struct frame frame = enter_node(NODE_TERM, depth);
    struct bounded value = *random_atom();
    value.text = text("(%s)%s", type, value.text);
    if (chance(15))
        value = monotonic(value, type);
    if (frame.depth > 0 && chance(25))
        value = scrambled(value, type, frame.depth - 1);
    if (chance(40))
        value = scaled(value, type);
    leave_node(frame);
    return value;
}

struct bounded linear_sum(const char *type, unsigned depth)
{
    struct bounded sum = term(type, depth);
    struct frame frame = enter_node(NODE_DETAIL, 0);
    for (int more = ONE_OF(0, 0, 0, 1, 1, 2); more > 0; more--) {
        struct bounded next = term(type, depth);
        sum.text = text("%s + %s", sum.text, next.text);
        EACH_LAUNCH (l) {
            sum.low[l] += next.low[l];
            sum.high[l] += next.high[l];
        }
    }
    leave_node(frame);
    return sum;
}

const char *input_index(const struct variable *input, unsigned span, unsigned depth)
{
    struct bounded sum = linear_sum(random_index_type(), depth);
    int64_t lowest = INT64_MAX;
    EACH_LAUNCH (l)
        lowest = least(lowest, sum.low[l]);
    int64_t bias = ONE_OF(0, 0, 0, 1, 2, 5) - lowest;
    EACH_LAUNCH (l)
        input->buffer->values[l] = greatest(input->buffer->values[l], sum.high[l] + bias + span);
    return bias ? text("%s + %ld", sum.text, bias) : sum.text;
}

const char *index_below(unsigned limit, unsigned depth)
{
    struct frame frame = enter_node(NODE_DETAIL, 0);
    const char *index = text("%u", choose(limit));
    if (limit > 1 && chance(60)) {
        bool was_uniform = gen.uniform;
        gen.uniform |= chance(35);
        index =
            text("(uint)%s %% %u",
                 depth > 0 && chance(50) ? expression(SCALAR(UINT), depth - 1) : random_atom()->text, limit);
        gen.uniform = was_uniform;
    }
    leave_node(frame);
    return index;
}

const char *index_forced_below(const char *limit, unsigned depth)
{
    const char *index =
        depth > 0 && chance(30) ? expression(SCALAR(INT), depth - 1) : linear_sum("int", depth).text;
    switch (choose(4)) {
    case 0:
        return text("(uint)(%s) %% %s", index, limit);
    case 1:
        return text("min((uint)(%s), %s - 1u)", index, limit);
    default:
        return text("clamp((int)((uint)(%s) - %d), 0, %s - 1)", index, between(0, 3), limit);
    }
}

/* Mostly one that divides the atom's values. */
static struct bounded bound_for(const struct bounded *atom)
{
    for (unsigned attempt = 0;; attempt++) {
        int number = ONE_OF(1, 0, 1, 2, 3, 4, 8, 9, 16, 17, 20, 32, 50);
        struct bounded bound =
            chance(60) ? *random_atom_that_is(true) : bounded_by(text("%d", number), true, number, number);
        unsigned l = choose(LAUNCH_COUNT);
        if (attempt == 3 || (bound.low[l] >= atom->low[l] && bound.low[l] <= atom->high[l]))
            return bound;
    }
}

static const char *comparison(void)
{
    struct bounded *atom = chance(50) && !gen.uniform ? random_atom_that_is(false) : random_atom();
    struct bounded bound = bound_for(atom);
    enum {
        BELOW,
        AT_MOST,
        ABOVE,
        AT_LEAST,
        EQUAL,
        UNEQUAL
    };
    static const char *const signs[] = {"<", "<=", ">", ">=", "==", "!="};
    int relation =
        ONE_OF(BELOW, BELOW, BELOW, BELOW, BELOW, AT_MOST, ABOVE, ABOVE, AT_LEAST, AT_LEAST, EQUAL, UNEQUAL);
    EACH_LAUNCH (l) {
        if (relation == BELOW || relation == AT_MOST || relation == EQUAL)
            atom->high[l] = greatest(atom->low[l], least(atom->high[l], bound.high[l] - (relation == BELOW)));
        if (relation == ABOVE || relation == AT_LEAST || relation == EQUAL)
            atom->low[l] = least(atom->high[l], greatest(atom->low[l], bound.low[l] + (relation == ABOVE)));
    }
    return text("%s %s %s", atom->text, signs[relation], bound.text);
}

const char *guard(void)
{
    const char *all = comparison();
    struct frame frame = enter_node(NODE_DETAIL, 0);
    for (int more = ONE_OF(0, 0, 0, 1, 1, 2); more > 0; more--)
        all = text("%s && %s", all, comparison());
    leave_node(frame);
    return all;
}

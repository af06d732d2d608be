/* What the language leaves undefined, and GPUs and JetCL give the plain answer to. */
#include "generator.h"

#include <string.h>

const char *overflowing_hash(unsigned depth)
{
    const char *id = chance(40) && !gen.uniform ? text("get_global_id(%u)", choose(gen.test->dimensions))
                                                : random_atom()->text;
    const char *hash = text("(int)%s", id);
    for (int rounds = ONE_OF(1, 1, 1, 2, 3); rounds > 0; rounds--) {
        int large = chance(50) ? between(1 << 20, INT32_MAX) : INT32_MAX - between(0, 40);
        switch (choose(6)) {
        case 0:
            hash = text("(%s * %d)", hash, large);
            break;
        case 1:
            hash = text("(%s + %d)", hash, large);
            break;
        case 2:
            hash = text("(%s << %d)", hash, between(22, 31));
            break;
        case 3:
            hash = text("(%s * %d %s %s)", hash, large, ONE_TEXT_OF("+", "-", "^"),
                        expression(SCALAR(INT), depth));
            break;
        default:
            hash = text("(%s * %d + %d)", hash, large, between(1, 1 << 20));
        }
    }
    return hash;
}

/* Each use gives another answer if the hash is taken not to overflow. */
const char *use_of_overflow(struct type type, unsigned depth)
{
    if (!uses(SIGNED_OVERFLOW))
        return NULL;
    const char *hash = overflowing_hash(depth);
    int number = between(2, 31);
    const char *use = ONE_TEXT_OF("& 0x7fffffff", "< 0", ">= 0", text(">> %d", number), text("/ %d", number),
                                  text("%% %d", number), text("/ %d", 1 << number / 2),
                                  text("%% %d", 1 << number / 2), text("> (int)%s", random_atom()->text));
    if (chance(15))
        return converted(text("((long)%s >> %d)", hash, number), SCALAR(LONG), type);
    return converted(text("(%s %s)", hash, use), SCALAR(INT), type);
}

/* Infinity times zero gives a NaN. */
const char *overshooting_cast(struct type type, unsigned depth)
{
    if (!uses(WILD_CASTS) || !is_integer(type))
        return NULL;
    struct type from = {ONE_OF(FLOAT, FLOAT, FLOAT, DOUBLE, HALF), type.count};
    const char *value = expression(from, depth);
    value =
        text("%s * (%s)%s", value, type_name(from),
             ONE_TEXT_OF("255.0f", "255.0f", "1.0f", "1e3f", "1e5f", "3e7f", "1e9f", "1e18f", "INFINITY"));
    bool is_cast = type.count == 1 && chance(65);
    return text(is_cast ? "(%s)(%s)" : "convert_%s(%s)", type_name(type), value);
}

/* The variable `unset` where `is_set` holds, by a way that the other work-items take too. */
static const char *value_if_set(const char *unset, const char *is_set, struct type type)
{
    const char *name = type_name(type);
    const char *other = storable(type, 1);
    switch (choose(is_integer(type) ? 4 : 3)) {
    case 0: {
        const char *pick = new_name("pick");
        add_definition(pick, text("%s%s %s(%s a, %s b, int takes_a)\n{\nreturn takes_a ? a : b;\n}\n",
                                  random_linkage(), name, pick, name, name));
        return text("%s(%s, %s, %s)", pick, unset, other, is_set);
    }
    case 1: {
        const char *pass = new_name("pass");
        add_definition(pass, text("%s%s %s(%s a)\n{\nreturn a;\n}\n", random_linkage(), name, pass, name));
        return text("(copy = %s(%s), %s ? copy : %s)", pass, unset, is_set, other);
    }
    case 2:
        return text("(copy = %s, %s ? copy : %s)", unset, is_set, other);
    default:
        return text("(%s)(%s & (%s)(-(long)%s))", name, unset, name, is_set);
    }
}

const char *unset_variable(unsigned depth)
{
    if (!uses(UNSET_VALUES))
        return NULL;
    const char *unset = new_name("unset"), *is_set = new_name("is_set");
    bool broadcasts = can_use_collectives() && gen.is_modern && chance(50);
    bool is_by_sub_group = broadcasts && uses(SUB_GROUPS) && chance(50);
    struct type type = broadcasts ? SCALAR(ONE_OF(UINT, INT, LONG)) : random_type();
    const char *leader = is_by_sub_group || gen.test->dimensions > 1 || chance(60) ? "0" : "items - 1";
    const char *test = broadcasts
                           ? text("%s == %s", is_by_sub_group ? "get_sub_group_local_id()" : "lid", leader)
                           : condition(1);
    const char *value =
        broadcasts ? text("%s_group_broadcast(%s, %s)", is_by_sub_group ? "sub" : "work", unset, leader)
                   : value_if_set(unset, is_set, type);
    const char *use = keep(value, type);

    gen.scope.converged = false;
    forbid_jumps();
    const char *effect = depth > 0 ? statement(depth - 1) : assignment(1);
    return text("{\n%s %s%s;\nbool %s = %s;\nif (%s) {\n%s%s = %s;\n}\n%s}\n", type_name(type), unset,
                mentions(value, "copy") ? ", copy" : "", is_set, test, is_set, effect, unset,
                storable(type, 1), use);
}

static bool has_readable_neighbours(const struct variable *variable)
{
    return variable->role == INPUT ? variable->buffer->is_padded
                                   : variable->role == PRIVATE && variable->length > 0;
}

/* A read up to MAX_STRAY elements outside an array, whose value is then thrown away. */
const char *stray_read(unsigned depth __attribute__((unused)))
{
    const struct variable *array = uses(STRAY_READS) ? random_variable(has_readable_neighbours) : NULL;
    if (!array)
        return NULL;
    const char *count = array->role == INPUT ? element_count(array) : text("%u", array->length);
    int before = between(1, array->role == INPUT ? MAX_STRAY : 1), after = between(0, before);
    const char *index;
    if (chance(50)) {
        index = text("%s - %d", index_forced_below(text("(%s + %d)", count, before + after), 1), before);
    } else {
        const char *test = condition(1);
        index = text("%s ? -%d : (int)(%s)", test, before, index_forced_below(count, 1));
    }
    struct variable stray = {.name = "stray", .type = array->type};
    struct place place = place_in(&stray, 0);
    const char *value = converted(place.text, place.type, SCALAR(UINT));
    return text("{\n%s at = (int)(%s);\n%s stray = %s[at];\nbool is_inside = at >= 0%s;\nsum += %s;\n}\n",
                ONE_TEXT_OF("int", "int", "long"), index, type_name(array->type), array->name,
                after ? text(" && at < %s", count) : "",
                ONE_TEXT_OF(text("is_inside * %s", value), text("is_inside ? %s : 1", value),
                            text("%s & -(uint)is_inside", value)));
}

static bool has_misaligned_words(const struct variable *array)
{
    return uses(MISALIGNED_WORDS) && array->role == PRIVATE && is_integer(array->type) &&
           array->type.count != 3 && array->length * type_size(array->type) > sizeof(uint64_t);
}

struct place misaligned_word(const struct variable *array, unsigned depth)
{
    if (!has_misaligned_words(array))
        return (struct place){0};
    struct type word =
        SCALAR(chance(60) ? array->type.scalar : (enum scalar)ONE_OF(UINT, UINT, USHORT, ULONG));
    unsigned starts = array->length * type_size(array->type) - type_size(word) + 1;
    return (struct place){text("(*(private %s *)((private uchar *)%s + %s))", type_name(word), array->name,
                               index_below(starts, depth)),
                          word};
}

const char *misaligned_access(unsigned depth __attribute__((unused)))
{
    const struct variable *array = random_variable(has_misaligned_words);
    if (!array)
        return NULL;
    struct place word = misaligned_word(array, 1);
    return chance(35) ? assign(word, 1) : keep(word.text, word.type);
}

static bool is_global_buffer(const struct variable *variable)
{
    return variable->buffer && strcmp(variable->space, "global") == 0;
}

/* Every buffer is aligned to its elements, so a distance in elements is exact between two of one type. */
const char *by_way_of_other_buffer(const struct variable *variable, const char *element)
{
    if (!uses(POINTER_DIFFERENCES) || !is_global_buffer(variable) || !chance(30))
        return element;
    const struct variable *other = random_variable(is_global_buffer);
    const char *type = type_name(variable->type);
    const char *unit = same_type(other->type, variable->type) ? type : "char";
    const char *base = text("(global %s *)%s", unit, other->name);
    if (chance(50))
        return text("(*(global %s *)(%s + ((global %s *)&%s - %s)))", type, base, unit, element, base);
    return text("((global %s *)(%s + ((global %s *)%s - %s)))%s", type, base, unit, variable->name, base,
                element + strlen(variable->name));
}

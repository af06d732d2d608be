/* The ways in which work-items work together: barriers, collective functions and atomics. */
#include "generator.h"

#include <string.h>

#define BARRIER "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"

const char *plain_barrier(unsigned depth __attribute__((unused)))
{
    return gen.scope.converged ? BARRIER : NULL;
}

static bool is_owned(const struct variable *variable)
{
    return variable->role == TILE || variable->role == OUTPUT;
}

static bool is_integer_tile(const struct variable *variable)
{
    return variable->role == TILE && same_type(variable->type, SCALAR(UINT));
}

static bool is_private_value(const struct variable *variable)
{
    return variable->role == PRIVATE && !variable->uniform && variable->type.scalar != BOOL &&
           is_writable(variable);
}

/* Any number of these on one word give the same in every order. A ticket is an add whose result is used. */
const char *random_atomic(void)
{
    return ONE_TEXT_OF("add", "add", "ticket", "ticket", "sub", "min", "max", "or", "and", "xor");
}

/* Between two barriers, an array belongs to the whole group. */
const char *exchange(unsigned depth)
{
    if (!gen.scope.converged || gen.scope.shared)
        return NULL;
    const struct variable *array = random_variable(is_owned);
    const char *before = chance(60) ? assign(place_in(array, 0), 1) : "";
    gen.scope.shared = array->buffer;
    gen.scope.shared_atomic = is_integer_tile(array) && chance(40) ? random_atomic() : NULL;
    for (unsigned i = 0; i < gen.scope.target_count; i++)
        gen.scope.targets[i].jump = NULL;

    const char *use;
    if (gen.scope.shared_atomic) {
        use = atomic_update(depth);
    } else {
        struct place to = place_in(random_variable(is_private_value), 0);
        struct place from = place_in(array, 1);
        use = text("%s = %s;\n", to.text, converted(from.text, from.type, to.type));
    }
    return text("%s" BARRIER "%s%s" BARRIER, before, chance(70) ? use : "", block(depth));
}

const char *reduction(unsigned depth __attribute__((unused)))
{
    if (!gen.scope.converged || gen.scope.shared)
        return NULL;
    const struct variable *tile = random_variable(is_integer_tile);
    const char *own = owned_element(tile, "lid", "0");
    const char *other = owned_element(tile, "(lid + s)", "0");
    const char *type = random_index_type();
    if (chance(50))
        return text("for (%s s = 1; s < items; s *= 2) {\n" BARRIER
                    "if (lid %% (2 * s) == 0 && lid + s < items) %s += %s;\n}\n" BARRIER,
                    type, own, other);
    return text(BARRIER
                "for (%s s = %s; s > 0; s >>= 1) {\nif (lid < s && lid + s < items) %s += %s;\n" BARRIER
                "}\n",
                type, ONE_TEXT_OF("items / 2", "32", "4"), own, other);
}

/* Makes one work-item's value, or all of them together, known to the group. */
const char *collective(unsigned depth)
{
    if (!gen.scope.converged)
        return NULL;
    const char *value = expression(SCALAR(UINT), jet_min(depth, 1));
    if (!gen.is_modern || chance(50))
        return text(BARRIER "if (lid == %s) *notice = %s;\n" BARRIER "agreed = *notice;\n",
                    ONE_TEXT_OF("0", "0", "items - 1", "small % items"), value);
    if (chance(50))
        return text("agreed = work_group_reduce_%s(%s);\n", ONE_TEXT_OF("add", "min", "max"), value);
    return text("sum += work_group_scan_%s(%s);\n",
                ONE_TEXT_OF("inclusive_add", "exclusive_add", "inclusive_max"), value);
}

const char *atomic_update(unsigned depth)
{
    const char *operation = gen.scope.shared_atomic ? gen.scope.shared_atomic : gen.counter_atomic;
    const char *word = gen.scope.shared_atomic ? element(random_variable(is_integer_tile), 1, 1)
                                               : text("counters[%s]", index_below(COUNTER_COUNT - 1, 1));
    gen.uniform = chance(30);
    const char *amount = expression(SCALAR(UINT), jet_min(depth, 1));
    gen.uniform = false;
    if (strcmp(operation, "add") == 0 && chance(15))
        return text(
            "for (uint seen = 0, old; (old = atomic_cmpxchg(&%s, seen, seen + %s)) != seen;) seen = old;\n",
            word, amount);
    if (strcmp(operation, "ticket") != 0)
        return text("atomic_%s(&%s, %s);\n", operation, word, amount);
    /* What each finds depends on the order, but the sum of the steps between their squares does not. */
    return text("{\nuint amount = %s, old = atomic_add(&%s, amount);\n"
                "atomic_add(&counters[%d], (2 * old + amount) * amount);\n}\n",
                amount, word, COUNTER_COUNT - 1);
}

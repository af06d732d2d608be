/* The ways in which work-items work together: barriers, collective functions and atomics. */
#include "generator.h"

#include <string.h>

#define BARRIER "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"

const char *plain_barrier(unsigned depth __attribute__((unused)))
{
    return gen.scope.converged ? BARRIER : NULL;
}

bool can_use_collectives(void)
{
    return gen.scope.converged && !gen.scope.is_partial && !uses(EARLY_RETURNS);
}

static bool can_share(void)
{
    return gen.scope.converged && !gen.scope.shared && !gen.scope.others_go_on;
}

static const char *some_work_items(void)
{
    return chance(50) ? text("(%s)", guard()) : condition(1);
}

/* In a loop, those that skip the block must wait after it: they would come to an earlier barrier first. */
const char *skipped_barriers(unsigned depth)
{
    if (!uses(SKIPPED_BARRIERS) || !gen.scope.converged)
        return NULL;
    bool others_wait = chance(35) || gen.scope.repeats > 1;
    const char *test = some_work_items();
    gen.scope.is_partial = true;
    gen.scope.others_go_on |= !others_wait;
    forbid_jumps();
    const char *before = statement(depth - 1);
    return text("if %s {\n%s" BARRIER "%s}\n%s", test, before, statement(depth - 1),
                others_wait ? BARRIER : "");
}

const char *early_return(unsigned depth)
{
    const char *leave = gen.scope.targets[RETURN_TARGET].jump;
    if (!uses(EARLY_RETURNS) || !gen.scope.converged || !leave)
        return NULL;
    struct scope outer = gen.scope;
    const char *test = some_work_items();
    gen.scope = outer;
    return text("if (!%s) %s\n%s" BARRIER, test, leave, depth > 0 ? statement(depth - 1) : "");
}

static bool is_owned(const struct variable *variable)
{
    return variable->role == TILE || variable->role == OUTPUT;
}

static bool is_integer_tile(const struct variable *variable)
{
    return variable->role == TILE && same_type(variable->type, SCALAR(UINT));
}

/* Any number of these on one word give the same in every order. A ticket is an add whose result is used. */
const char *random_atomic(void)
{
    return ONE_TEXT_OF("add", "add", "ticket", "ticket", "sub", "min", "max", "or", "and", "xor");
}

/* Between two barriers, an array belongs to the whole group. */
const char *exchange(unsigned depth)
{
    if (!can_share())
        return NULL;
    const struct variable *array = random_variable(is_owned);
    const char *before = chance(60) ? assign(place_in(array, 0), 1) : "";
    gen.scope.shared = array->buffer;
    gen.scope.shared_atomic = is_integer_tile(array) && chance(40) ? random_atomic() : NULL;
    forbid_jumps();

    const char *use;
    if (gen.scope.shared_atomic) {
        use = atomic_update(depth);
    } else {
        struct place from = place_in(array, 1);
        use = keep(from.text, from.type);
    }
    return text("%s" BARRIER "%s%s" BARRIER, before, chance(70) ? use : "", block(depth));
}

const char *reduction(unsigned depth __attribute__((unused)))
{
    if (!can_share())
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
    if (!can_use_collectives())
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

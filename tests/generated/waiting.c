/*
 * Locks and polls. None can deadlock if the work-items of a group run one after another: whoever holds a lock
 * waits for nothing, and a poll waits for an earlier work-item of its group.
 */
#include "generator.h"

#include <string.h>

/* The words of `locks` and `flags` that belong together. */
enum {
    STATE,
    SERVED,
    GUARDED,
    WORD_COUNT
};

static const struct lock_kind {
    const char *take; /* an atomic operation that gives the old value */
    const char *operand;
    const char *release;
    int free;
} lock_kinds[] = {
    {"xchg", "1", "store", 0},      {"xchg", "0", "xchg", 1},  {"cmpxchg", "1", "store", 0},
    {"cmpxchg", "7", "cmpxchg", 2}, {"inc", "1", "store", 0},  {"dec", "1", "xchg", 1},
    {"add", "2", "xchg", 0},        {"sub", "3", "store", 5},  {"or", "4", "and", 0},
    {"and", "0", "or", 8},          {"min", "-1", "max", 0},   {"max", "3", "min", 1},
    {"flag", "1", "store", 0},      {"ticket", "1", "add", 0}, {"ticket", "1", "inc", 3},
};

static bool is(const char *operation, const char *name)
{
    return strcmp(operation, name) == 0;
}

static void add_words(const char *name)
{
    struct argument *words = add_argument("global int *", name, ARGUMENT_OUTPUT, SCALAR(INT));
    words->is_preset = true;
    words->preset = gen.lock_kind->free;
    EACH_LAUNCH (l)
        words->values[l] = WORD_COUNT * find_argument("total")->values[l];
}

void add_locks(void)
{
    do
        gen.lock_kind = &PICK(lock_kinds);
    while ((is(gen.lock_kind->take, "flag") && !gen.is_modern) ||
           (is(gen.lock_kind->take, "ticket") && !gen.uses_groups));
    gen.has_c11_atomics = gen.is_modern && (chance(65) || is(gen.lock_kind->take, "flag"));
    add_words("locks");
    add_words("flags");
}

/* An operation by its legacy name, or a load or a store. A cmpxchg's operand is both of its values. */
static const char *atomic_call(const char *operation, const char *word, const char *operand,
                               const char *order)
{
    bool steps = is(operation, "inc") || is(operation, "dec");
    if (!gen.has_c11_atomics || is(operation, "cmpxchg")) {
        if (is(operation, "load"))
            return text("*(volatile global int *)&%s", word);
        return text("atomic_%s(&%s%s)", is(operation, "store") ? "xchg" : operation, word,
                    steps ? "" : text(", %s", operand));
    }
    const char *name = steps                    ? (is(operation, "inc") ? "fetch_add" : "fetch_sub")
                       : is(operation, "xchg")  ? "exchange"
                       : is(operation, "load")  ? "load"
                       : is(operation, "store") ? "store"
                                                : text("fetch_%s", operation);
    const char *operands = text("(global atomic_int *)&%s%s", word,
                                is(operation, "load") ? "" : text(", %s", steps ? "1" : operand));
    if (chance(50))
        return text("atomic_%s(%s)", name, operands);
    return text("atomic_%s_explicit(%s, memory_order_%s, memory_scope_device)", name, operands, order);
}

/* The legacy atomics order nothing, so what they guard is volatile and between fences. */
static bool orders_memory(const char *operation)
{
    return gen.has_c11_atomics && !is(operation, "cmpxchg");
}

static const char *fence_for(const char *operation)
{
    return orders_memory(operation) ? "" : "mem_fence(CLK_GLOBAL_MEM_FENCE);\n";
}

static const char *word_of(const char *array, const char *owner, unsigned word)
{
    return text("%s[%d * (%s) + %u]", array, WORD_COUNT, owner, word);
}

static const char *guarded_word(const char *array, const char *owner, bool is_plain)
{
    const char *word = word_of(array, owner, GUARDED);
    return is_plain ? word : text("(*(volatile global int *)&%s)", word);
}

/* An atomic operation that leaves the word as it is. `waiting` is its value until the wait ends. */
static const char *peek(const char *word, const char *waiting, const char **operation)
{
    static const char *const identities[][2] = {
        {"load", ""}, {"load", ""},  {"add", "0"},          {"sub", "0"},           {"or", "0"},
        {"xor", "0"}, {"and", "-1"}, {"min", "0x7fffffff"}, {"max", "-0x7fffffff"}, {"cmpxchg", NULL}};
    const char *const *identity = PICK(identities);
    *operation = identity[0];
    return atomic_call(identity[0], word, identity[1] ? identity[1] : text("%s, %s", waiting, waiting),
                       "acquire");
}

/* Runs `then` once `is_refused` has stopped holding. */
static const char *after_spinning(const char *is_refused, const char *then)
{
    switch (choose(4)) {
    case 0:
        return text("for (bool is_done = false; !is_done;) {\nif (!(%s)) {\n%sis_done = true;\n}\n}\n",
                    is_refused, then);
    case 1:
        return text("for (;;) {\nif (!(%s)) break;\n}\n%s", is_refused, then);
    default:
        return text("while (%s) {\n}\n%s", is_refused, then);
    }
}

static const char *under_ticket_lock(const char *owner, const char *section)
{
    const char *served = word_of("locks", owner, SERVED), *operation;
    const char *ticket =
        atomic_call(ONE_TEXT_OF("add", "inc"), word_of("locks", owner, STATE), "1", "relaxed");
    const char *is_refused = text("%s != ticket", peek(served, "ticket", &operation));
    const char *release = atomic_call(gen.lock_kind->release, served, "1", "release");
    return text("int ticket = %s;\n%s", ticket,
                after_spinning(is_refused, text("%s%s%s%s;\n", fence_for(operation), section,
                                                fence_for("add"), release)));
}

static const char *under_lock(const char *owner, const char *section)
{
    const struct lock_kind *kind = gen.lock_kind;
    const char *word = word_of("locks", owner, STATE), *free = text("%d", kind->free);
    if (is(kind->take, "ticket"))
        return under_ticket_lock(owner, section);
    if (is(kind->take, "flag"))
        return after_spinning(text("atomic_flag_test_and_set((global atomic_flag *)&%s)", word),
                              text("%satomic_flag_clear((global atomic_flag *)&%s);\n", section, word));
    if (is(kind->take, "cmpxchg") && gen.has_c11_atomics) {
        const char *release = atomic_call("store", word, free, "release");
        const char *is_refused =
            text("(expected = %s, !atomic_compare_exchange_%s((global atomic_int *)&%s, &expected, %s))",
                 free, ONE_TEXT_OF("strong", "weak"), word, kind->operand);
        return text("int expected;\n%s", after_spinning(is_refused, text("%s%s;\n", section, release)));
    }
    const char *take = atomic_call(
        kind->take, word, is(kind->take, "cmpxchg") ? text("%s, %s", free, kind->operand) : kind->operand,
        "acquire");
    const char *release =
        atomic_call(kind->release, word,
                    is(kind->release, "cmpxchg") ? text("%s, %s", kind->operand, free) : free, "release");
    const char *fence = fence_for(kind->take);
    return after_spinning(text("%s != %s", take, free), text("%s%s%s%s;\n", fence, section, fence, release));
}

/* What each work-item draws depends on the order, but the sum of the steps between their squares does not. */
const char *locked_draw(unsigned depth)
{
    if (!uses(WAITING) || gen.scope.repeats > MAX_LENGTH)
        return NULL;
    /* A ticket lock between threads would make each wait until the system next runs the other. */
    bool is_by_row = gen.uses_groups && (is(gen.lock_kind->take, "ticket") || chance(25));
    const char *owner = is_by_row ? "slot - lx" : "0";
    const char *drawn = new_name("drawn"), *amount = new_name("amount");
    const char *word = guarded_word("locks", owner, gen.has_c11_atomics);
    const char *value = chance(50) ? "1" : expression(SCALAR(UINT), 1);
    const char *draw = under_lock(owner, text("%s = %s;\n%s = %s + %s;\n", drawn, word, word, drawn, amount));
    forbid_jumps();
    const char *barrier = chance(70) ? plain_barrier(0) : NULL;
    return text("{\nuint %s = %s, %s;\n%s%s%satomic_add(&counters[%d], (2 * %s + %s) * %s);\n}\n", amount,
                value, drawn, draw, barrier ? barrier : "",
                depth > 0 && chance(40) ? statement(depth - 1) : "", COUNTER_COUNT - 1, drawn, amount,
                amount);
}

/* Each work-item waits for a word from an earlier one of its row, and passes one on. All must run it, once.
 */
const char *relay(void)
{
    const char *earlier = ONE_TEXT_OF("slot - 1", "slot - lx", "slot - lx + lx / 2");
    const char *waiting = text("%d", gen.lock_kind->free), *operation;
    const char *is_refused =
        text("%s == %s", peek(word_of("flags", earlier, STATE), waiting, &operation), waiting);
    bool is_plain = orders_memory(operation);
    const char *wait = after_spinning(
        is_refused, text("%ssum += %s;\n", fence_for(operation), guarded_word("flags", earlier, is_plain)));
    const char *value = expression(SCALAR(UINT), 1);
    const char *publish = atomic_call(ONE_TEXT_OF("store", "xchg", "add", "sub", "inc", "dec", "or", "max"),
                                      word_of("flags", "slot", STATE), "64", "release");
    return text("if (lx > 0) {\n%s}\n%s = sum * 3 + %s;\n%s%s;\n", wait,
                guarded_word("flags", "slot", is_plain), value, fence_for("store"), publish);
}

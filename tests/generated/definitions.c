/* What a program has beside its kernel: overloads of builtins' names, and data at program scope. */
#include "generator.h"

void add_definition(const char *name, const char *source)
{
    gen.definitions[gen.definition_count++] = (struct definition){name, source};
}

const char *definitions_for(const char *code)
{
    const char *all = "";
    for (unsigned i = gen.definition_count; i-- > 0;)
        if (mentions(code, gen.definitions[i].name) || mentions(all, gen.definitions[i].name))
            all = text("%s%s", gen.definitions[i].source, all);
    return all;
}

const char *random_linkage(void)
{
    return ONE_TEXT_OF("", "", "static ", "static inline ", "__attribute__((noinline)) ");
}

static const struct builtin {
    const char *name;
    unsigned operand_count;
    bool is_floating;
} builtins[] = {
    {"fma", 3, true},     {"fabs", 1, true}, {"floor", 1, true},     {"rint", 1, true},
    {"min", 2, false},    {"max", 2, false}, {"rotate", 2, false},   {"hadd", 2, false},
    {"mul_hi", 2, false}, {"clz", 1, false}, {"popcount", 1, false}, {"add_sat", 2, false},
};

/* It differs from the builtin in the number of its operands, or takes integers in place of floats. */
void add_overload(void)
{
    const struct builtin *builtin = gen.overloaded = &PICK(builtins);
    gen.overload_type = random_integer_type();
    gen.overload_operand_count = builtin->operand_count + (!builtin->is_floating || chance(25));
    const char *parameters = "", *value = "7u";
    for (unsigned i = 0; i < gen.overload_operand_count; i++) {
        parameters = joined(parameters, text("%s %c", type_name(gen.overload_type), 'a' + i));
        value = text("(%s * 31 %s %c)", value, ONE_TEXT_OF("+", "-", "^"), 'a' + i);
    }
    add_definition(builtin->name,
                   text("__attribute__((overloadable)) %s%s %s(%s)\n{\nreturn %s;\n}\n", random_linkage(),
                        type_name(gen.overload_type), builtin->name, parameters, value));
}

/* A call of the program's overload, or of the builtin beside it. */
const char *overloaded_call(struct type type, unsigned depth)
{
    if (!uses(OWN_OVERLOADS))
        return NULL;
    bool is_own = chance(50) || (gen.overloaded->is_floating && uses(RELAXED_MATH));
    struct type from = is_own                        ? gen.overload_type
                       : gen.overloaded->is_floating ? (struct type){ONE_OF(FLOAT, DOUBLE), type.count}
                                                     : random_integer_type();
    const char *operands = "";
    for (unsigned i = is_own ? gen.overload_operand_count : gen.overloaded->operand_count; i > 0; i--)
        operands = joined(operands, expression(from, depth));
    return converted(text("%s(%s)", gen.overloaded->name, operands), from, type);
}

static const char *constants(struct type type, unsigned count)
{
    const char *all = "";
    for (unsigned i = 0; i < count; i++)
        all = joined(all, constant(type));
    return all;
}

/* The kernel `prepare` runs before each launch, and gives the same whether or not it has run before. */
void add_tables(void)
{
    const char *steps = "";
    for (unsigned i = 0; i < TABLE_COUNT; i++) {
        struct table *table = &gen.tables[i];
        table->type = random_integer_type();
        table->length = ONE_OF(2, 4, 5, 8, 16, 33);
        const char *space = ONE_TEXT_OF("constant", "constant", "global", "const global");
        const char *type = type_name(table->type);
        table->place = choose(table->length);
        const char *start = text("table%u + %u", i, table->place);
        if (chance(50)) {
            steps = text("%scursor%u = %s;\n", steps, i, start);
            start = chance(50) ? "0" : text("table%u", i);
        }
        if (*space == 'g' && chance(60)) {
            unsigned index = choose(table->length);
            steps = text("%stable%u[%u] = %s;\n", steps, i, index, constant(table->type));
        }
        const char *values = constants(table->type, table->length);
        add_definition(text("table%u", i), text("%s%s %s table%u[%u] = {%s};\n", chance(25) ? "static " : "",
                                                space, type, i, table->length, values));
        add_definition(text("cursor%u", i), text("%s %s *global cursor%u = %s;\n", space, type, i, start));
    }
    gen.preparation = *steps ? text("kernel void prepare(void)\n{\n%s}\n", steps) : "";
}

const char *use_of_cursor(struct type type, unsigned depth)
{
    if (!uses(KEPT_POINTERS))
        return NULL;
    unsigned i = choose(TABLE_COUNT);
    const struct table *table = &gen.tables[i];
    const char *index = text("(int)(%s)", index_below(table->length, depth));
    switch (choose(4)) {
    case 0:
        return converted(text("cursor%u[%s - %u]", i, index, table->place), table->type, type);
    case 1:
        return converted(text("table%u[%s]", i, index), table->type, type);
    case 2:
        return converted(text("(long)(cursor%u - (table%u + %s))", i, i, index), SCALAR(LONG), type);
    default:
        return converted(text("(cursor%u %s table%u + %s)", i, ONE_TEXT_OF("==", "!=", "<", ">="), i, index),
                         SCALAR(INT), type);
    }
}

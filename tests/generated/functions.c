/* The bodies of the kernel and its callee: variables, statements, and a checksum of what the variables end
 * as. */
#include "generator.h"

#include <string.h>

static void add_private(const char *name, struct type type, unsigned length)
{
    add_variable((struct variable){.name = name, .type = type, .space = "private", .length = length});
}

static void add_privates(void)
{
    static const struct field members[] = {
        {"mix.w", {UINT, 1}, 8}, {"mix.h", {SHORT, 1}, 16}, {"mix.l", {ULONG, 1}, 4}};
    for (unsigned i = 0; i < JET_COUNT(members) && (i > 0 || chance(12)); i++)
        add_variable((struct variable){.name = members[i].name,
                                       .type = members[i].type,
                                       .space = "private",
                                       .length = members[i].length,
                                       .in_union = true});
    if (chance(20))
        add_private("r", SCALAR(RECORD), ONE_OF(0, 0, 2, 3));
    for (int i = ONE_OF(0, 0, 1, 1, 2) + uses(MISALIGNED_WORDS); i > 0; i--) {
        struct type type = chance(40) ? gen.callee_type : random_type();
        add_private(text("a%d", i), type, ONE_OF(2, 3, 4, 5, 8, 20));
    }
    if (chance(40))
        add_private("flag", SCALAR(BOOL), 0);
    add_variable(
        (struct variable){.name = "agreed", .type = SCALAR(UINT), .space = "private", .uniform = true});
    for (int i = between(1, 2); i > 0; i--)
        add_private(text("v%d", i), random_type(), 0);
    add_private("v0", gen.callee_type, 0);
    add_private("sum", SCALAR(UINT), 0);
}

static const char *fold_value(const char *value, struct type type)
{
    const char *all = "";
    for (unsigned i = 0; i < type.count; i += type.count > 4 ? 3 : 1) {
        const char *part = type.count == 1 ? value : text("%s.s%x", value, i);
        if (type_size(SCALAR(type.scalar)) == 8)
            part = text("as_uint2(%s).x + as_uint2(%s).y", part, part);
        else if (is_floating(type))
            part = text("as_uint((float)%s)", part);
        all = text("%ssum = sum * 31 + %s;\n", all, part);
    }
    return all;
}

static const char *fold_element(const char *value, struct type type)
{
    if (type.scalar != RECORD)
        return fold_value(value, type);
    const char *all = "";
    for (const struct field *field = record_fields; field < record_fields + FIELD_COUNT; field++) {
        const char *index = field->length ? text("[%u]", choose(field->length)) : "";
        all = text("%s%s", all, fold_value(text("%s.%s%s", value, field->name, index), field->type));
    }
    return all;
}

static const char *for_each_element(const struct variable *variable, const char *body)
{
    return variable->length ? text("for (int e = 0; e < %u; e++) {\n%s}\n", variable->length, body) : body;
}

static const char *current_element(const struct variable *variable)
{
    if (variable->role == TILE)
        return owned_element(variable, "lid", "e");
    return text(variable->length ? "%s[e]" : "%s", variable->name);
}

static const char *fold(const struct variable *variable)
{
    if (strcmp(variable->name, "sum") == 0 || !chance(90))
        return "";
    return for_each_element(variable, fold_element(current_element(variable), variable->type));
}

static const char *declare(const struct variable *variable)
{
    const char *type = type_name(variable->type);
    const char *length = variable->length ? text("[%u]", variable->length) : "";
    if (variable->in_union)
        return text("union { uint w[8]; short h[16]; ulong l[4]; } mix = {{1, %s}};\n",
                    expression(SCALAR(UINT), 0));
    if (variable->type.scalar == RECORD)
        return text("record r%s = {%s, 2, 3};\n", length, expression(SCALAR(LONG), 0));
    if (variable->length == 0)
        return text("%s %s = %s;\n", type, variable->name, storable(variable->type, chance(30)));

    if (variable->role == TILE || chance(40)) {
        add_atom(bounded_by("e", true, 0, variable->length - 1));
        const char *fill = text("%s = %s;\n", current_element(variable), storable(variable->type, 1));
        return text("%s%s", variable->role == TILE ? "" : text("%s %s%s;\n", type, variable->name, length),
                    for_each_element(variable, fill));
    }
    const char *values = chance(40) ? storable(variable->type, 0) : constant(variable->type);
    for (unsigned more = choose(variable->length); more > 0; more--)
        values = text("%s, %s", values, constant(variable->type));
    return text("%s %s%s = {%s};\n", type, variable->name, length, values);
}

/*
 * Surrounds the code with the declarations and checksums of the variables from `first` on, if it or the
 * callee has a use for them. Initial values read only inputs.
 */
static const char *with_variables(const char *code, const char *callee, unsigned first)
{
    struct scope whole = gen.scope;
    const char *all_code = text("sum %s%s", code, callee);
    const char *declarations = "";
    for (unsigned i = first; i < whole.variable_count; i++) {
        const struct variable *variable = &whole.variables[i];
        bool is_used = mentions(variable->role == TILE ? all_code : text("sum %s", code),
                                variable->in_union ? "mix" : variable->name);
        is_used &= !variable->in_union || !variable[-1].in_union;
        gen.scope = whole;
        gen.scope.variable_count = 0;
        for (unsigned k = 0; whole.variables[k].role == INPUT; k++)
            add_variable(whole.variables[k]);

        gen.uniform = variable->uniform;
        struct frame frame = enter_node(NODE_DETAIL, 0);
        declarations = is_used ? text("%s%s", declarations, declare(variable)) : declarations;
        leave_node(frame);
        gen.uniform = false;
        frame = enter_node(NODE_DETAIL, 0);
        code = is_used ? text("%s%s", code, fold(variable)) : code;
        leave_node(frame);
    }
    return text("%s%s", declarations, code);
}

const char *callee_body(void)
{
    struct scope outer = gen.scope;
    add_variable((struct variable){
        .name = "operand", .type = gen.callee_type, .space = "private", .is_pointee = true});
    unsigned first = gen.scope.variable_count;
    add_privates();
    gen.scope.converged = gen.callee_has_barriers;
    gen.scope.repeats = MAX_LENGTH;
    gen.scope.targets[RETURN_TARGET] =
        (struct target){"return sum;", gen.scope.converged && !uses(EARLY_RETURNS)};
    const char *body = with_variables(statements(2, 2), "", first);
    gen.scope = outer;
    return declare_ids(text("%sreturn sum;\n", body));
}

const char *kernel_body(const char *callee)
{
    unsigned first = 0;
    while (first < gen.scope.variable_count && gen.scope.variables[first].role != TILE)
        first++;
    add_privates();
    struct frame frame = enter_node(NODE_DETAIL, 0);
    const char *first_step = uses(WAITING) && gen.uses_groups && chance(40) ? relay() : "";
    const char *entry =
        !gen.uses_barriers && !*first_step && chance(35) ? text("if (!(%s)) return;\n", guard()) : "";
    leave_node(frame);

    gen.scope.converged = gen.uses_barriers;
    gen.scope.targets[RETURN_TARGET] =
        (struct target){"return;", gen.scope.converged && !uses(EARLY_RETURNS)};
    unsigned depth = ONE_OF(1, 2, 2, 2, 3, 3, 4);
    const char *body = statements((unsigned)between(1, depth > 2 ? 2 : 3), depth);
    gen.scope.converged = gen.scope.targets[RETURN_TARGET].synchronous = false;
    body = text("%s%s%s", first_step, body, statement(1));
    body = with_variables(body, mentions(body, "callee") ? callee : "", first);
    return declare_ids(text("%s%sresult[slot] = sum;\n", entry, body));
}

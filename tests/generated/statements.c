/* The choice of a statement, and those statements that give a block something new to work on. */
#include "generator.h"

#include <string.h>

const char *new_name(const char *stem)
{
    return text("%s%u", stem, gen.name_count++);
}

static const char *simple_assignment(unsigned depth)
{
    return assignment(depth == 0 ? 1 + chance(50) : 2);
}

static bool can_point_into(const struct variable *variable)
{
    return !variable->uniform && !variable->in_union && !variable->read_only &&
           variable->type.scalar != BOOL && !is_shared(variable);
}

/* A pointer to one of two places. In OpenCL C 3.0 they may be in different address spaces. */
static const char *pointer_block(unsigned depth)
{
    const struct variable *first = random_variable(can_point_into);
    const struct variable *second = first;
    for (unsigned attempt = 0; attempt < 8 && second == first; attempt++) {
        const struct variable *other = random_variable(can_point_into);
        bool is_generic = gen.is_modern && first->role != INPUT && other->role != INPUT;
        if (same_type(other->type, first->type) && (is_generic || strcmp(other->space, first->space) == 0))
            second = other;
    }
    struct variable pointee = {
        .name = new_name("p"),
        .type = first->type,
        .space = strcmp(first->space, second->space) == 0 ? first->space : "",
        .read_only = first->role == INPUT || second->role == INPUT,
        .may_be_shared = first->buffer || second->buffer || first->may_be_shared || second->may_be_shared,
        .is_pointee = true,
    };
    const char *result = text("{\n%s%s %s *%s = &%s;\n", pointee.read_only ? "const " : "", pointee.space,
                              type_name(pointee.type), pointee.name, element(first, 1, 1));
    const char *move = text("%s = &%s;\n", pointee.name, element(second, 1, 1));
    result = text("%sif %s %s", result, condition(1), move);
    add_variable(pointee);
    return text("%s%s}\n", result, block(depth));
}

static bool has_element_count(const struct variable *variable)
{
    return variable->role == INPUT ||
           (variable->role == TILE && is_shared(variable) && is_readable(variable));
}

/* Any index at all, and a block for the work-items in which it is valid. In the others it may wrap around. */
static const char *checked_index_block(unsigned depth)
{
    struct variable array = *random_variable(has_element_count);
    const char *type = random_index_type();
    const char *name = new_name("j");
    const char *value = linear_sum(type, 1).text;
    if (chance(30))
        value = text("(%s)((uint)(%s) + bits)", ONE_TEXT_OF("int", "uint"), value);
    else
        value = text("%s - %d", value, between(0, 12));

    gen.scope.converged = false;
    add_variable((struct variable){.name = text("%s[%s]", array.name, name),
                                   .type = array.type,
                                   .space = array.space,
                                   .read_only = true,
                                   .may_be_shared = array.role == TILE});
    return text("{\n%s %s = %s;\nif (%s >= 0 && %s < %s) {\n%s}\n}\n", type, name, value, name, name,
                element_count(&array), block(depth));
}

static bool can_receive_call(const struct variable *variable)
{
    return variable->role == PRIVATE && !variable->uniform && !variable->is_pointee && is_writable(variable);
}

static bool is_callee_operand(const struct variable *variable)
{
    return can_receive_call(variable) && !variable->in_union && same_type(variable->type, gen.callee_type);
}

static const char *call(unsigned depth)
{
    const struct variable *operand = random_variable(is_callee_operand);
    if (!gen.has_callee || !operand || gen.scope.shared ||
        (gen.callee_has_barriers && (!gen.scope.converged || gen.scope.is_partial)) ||
        gen.scope.repeats > MAX_LENGTH)
        return NULL;
    const char *pointee = element(operand, 1, jet_min(depth, 1));
    /* The place has constant indices, as the call may change what others would be computed from. */
    struct place result = place_in(random_variable(can_receive_call), 0);
    const char *value = text("callee(ARGUMENTS, &%s)", pointee);
    /* Those that return early must not go on while the others share memory. */
    const char *wait = gen.callee_has_barriers && uses(EARLY_RETURNS) ? plain_barrier(0) : "";
    return text("%s = %s;\n%s", result.text,
                result.type.scalar == BOOL ? text("%s & 1", value)
                                           : converted(value, SCALAR(UINT), result.type),
                wait);
}

static const struct form {
    const char *(*write)(unsigned depth); /* NULL if it is not allowed here */
    unsigned weight;
    bool nests;
} forms[] = {
    {simple_assignment, 22, false},
    {jump, 12, false},
    {record_copy, 3, false},
    {atomic_update, 4, false},
    {call, 8, false},
    {plain_barrier, 8, false},
    {reduction, 3, false},
    {collective, 4, false},
    {branch, 12, true},
    {guarded_block, 9, true},
    {loop, 18, true},
    {selection, 3, true},
    {tangle, 3, true},
    {pointer_block, 4, true},
    {checked_index_block, 4, true},
    {exchange, 14, true},
    {row_update, 5, false},
    {unset_variable, 16, false},
    {early_return, 18, false},
    {skipped_barriers, 24, true},
    {stray_read, 20, false},
    {misaligned_access, 24, false},
    {volatile_steps, 24, false},
    {locked_draw, 20, false},
    {sub_group_function, 40, false},
    {image_write, 12, false},
};

static const struct form *random_form(void)
{
    unsigned total = 0;
    for (size_t i = 0; i < JET_COUNT(forms); i++)
        total += forms[i].weight;
    const struct form *form = forms;
    for (unsigned left = choose(total); left >= form->weight; form++)
        left -= form->weight;
    return form;
}

const char *statement(unsigned depth)
{
    struct frame frame = enter_node(NODE_STATEMENT, depth);
    struct scope outer = gen.scope;
    const char *result = is_cut() ? "" : NULL;
    while (!result) {
        const struct form *form = random_form();
        result = form->nests && frame.depth == 0 ? NULL : form->write(frame.depth);
        gen.scope = outer;
    }
    leave_node(frame);
    return result;
}

const char *statements(unsigned count, unsigned depth)
{
    const char *all = "";
    for (unsigned i = 0; i < count; i++)
        all = text("%s%s", all, statement(depth));
    return all;
}

const char *block(unsigned depth)
{
    unsigned count = ONE_OF(1, 1, 2, 2, 2, 3);
    return statements(count, count == 1 || depth < 2 || chance(60) ? depth - 1 : depth - 2);
}

/* Sub-group functions, where the whole group arrives together or takes one branch from there. */
#include "generator.h"

#define SUB_GROUP_BARRIER "sub_group_barrier(CLK_LOCAL_MEM_FENCE);\n"

static const char *combination(const char *scope, const char *value)
{
    const char *extent = ONE_TEXT_OF("reduce", "reduce", "scan_inclusive", "scan_exclusive");
    return text("%s_%s_%s(%s)", scope, extent, ONE_TEXT_OF("add", "add", "min", "max"), value);
}

/* A lane outside the sub-group gives any value, which is thrown away. */
static const char *relative_shuffle(struct type type)
{
    static const char *const directions[][2] = {{"up", "-"}, {"down", "+"}, {"xor", "^"}};
    const char *const *direction = PICK(directions);
    int distance = between(1, 3);
    const char *value = expression(type, 1);
    return text("{\n%s moved = sub_group_shuffle_%s(%s, %du);\n"
                "if ((get_sub_group_local_id() %s %d) < get_sub_group_size()) %s}\n",
                type_name(type), direction[0], value, distance, direction[1], distance, keep("moved", type));
}

static const char *among_active(struct type type)
{
    const char *test = condition(1), *use;
    if (chance(50))
        use = keep(combination("sub_group_non_uniform", expression(type, 1)), type);
    else if (chance(25))
        use = keep("sub_group_elect()", SCALAR(INT));
    else
        use = keep(text("sub_group_ballot(!%s).x", condition(1)), SCALAR(UINT));
    return text("if %s {\n%s}\n" SUB_GROUP_BARRIER, test, use);
}

const char *sub_group_function(unsigned depth __attribute__((unused)))
{
    if (!uses(SUB_GROUPS) || !can_use_collectives())
        return NULL;
    struct type type = random_integer_type();
    switch (choose(8)) {
    case 0:
        return keep(text("get_%s()", ONE_TEXT_OF("sub_group_id", "sub_group_local_id", "sub_group_size",
                                                 "num_sub_groups")),
                    SCALAR(UINT));
    case 1: {
        const char *vote = ONE_TEXT_OF("any", "all");
        return keep(text("(sub_group_%s(!%s) != 0)", vote, condition(1)), SCALAR(INT));
    }
    case 2:
    case 3: {
        const char *value = expression(type, 1);
        const char *function = (gen.uniform = chance(40)) ? "broadcast" : "shuffle";
        const char *lane = expression(SCALAR(UINT), 1);
        gen.uniform = false;
        return keep(text("sub_group_%s(%s, %s %% get_sub_group_size())", function, value, lane), type);
    }
    case 4:
        return relative_shuffle(type);
    case 5:
        return among_active(type);
    default:
        return keep(combination("sub_group", expression(type, 1)), type);
    }
}

/* Branches, loops and jumps. Every loop counts its rounds, and only a return takes a work-item alone past a
 * barrier. */
#include "generator.h"

enum {
    MAX_REPEATS = 150,
    MAX_TANGLE_BLOCKS = 4,
    TANGLE_FUEL = 3,
};

/* Decides whether the expressions that steer a construct are uniform, until end_steering(). */
static void begin_steering(void)
{
    gen.uniform = chance(gen.scope.converged ? 60 : 35);
    gen.scope.converged &= gen.uniform;
}

static void end_steering(void)
{
    gen.uniform = false;
}

static struct target target_here(const char *jump)
{
    return (struct target){jump, gen.scope.converged};
}

static void add_target(const char *jump)
{
    if (gen.scope.target_count < MAX_TARGETS)
        gen.scope.targets[gen.scope.target_count++] = target_here(jump);
}

void forbid_jumps(void)
{
    for (unsigned i = 0; i < gen.scope.target_count; i++)
        gen.scope.targets[i].jump = NULL;
}

static const char *label_if_used(const char *code, const char *label)
{
    return mentions(code, label) ? text("%s%s:;\n", code, label) : code;
}

const char *branch(unsigned depth)
{
    begin_steering();
    const char *test = condition(1);
    end_steering();
    const char *result = text("if %s {\n%s}", test, block(depth));
    return chance(40) ? text("%s else {\n%s}\n", result, block(depth)) : text("%s\n", result);
}

/* May be NULL. */
static const char *random_jump(void)
{
    const char *found[MAX_TARGETS];
    unsigned count = 0;
    bool may_return = chance(20);
    for (unsigned i = may_return ? RETURN_TARGET : BREAK_TARGET; i < gen.scope.target_count; i++)
        if (gen.scope.targets[i].jump && (gen.scope.converged || !gen.scope.targets[i].synchronous))
            found[count++] = gen.scope.targets[i].jump;
    return count ? found[choose(count)] : NULL;
}

const char *guarded_block(unsigned depth)
{
    gen.scope.converged = false;
    const char *leave = chance(30) ? random_jump() : NULL;
    const char *test = guard();
    if (leave)
        return text("if (!(%s)) {\n%s\n} else {\n%s}\n", test, leave, block(depth));
    return text("if (%s) {\n%s}\n", test, block(depth));
}

const char *jump(unsigned depth)
{
    begin_steering();
    const char *leave = random_jump();
    const char *test = leave ? condition(1) : NULL;
    end_steering();
    return leave ? text("if %s {\n%s%s\n}\n", test, chance(35) ? statement(depth / 2) : "", leave) : NULL;
}

const char *selection(unsigned depth)
{
    begin_steering();
    const char *result = text("switch (%s %% 6) {\n", expression(SCALAR(UINT), 1));
    end_steering();
    gen.scope.targets[BREAK_TARGET] = target_here("break;");
    int count = between(2, 4);
    int default_place = between(0, count);
    for (int i = 0, value = 0; i < count; i++, value += between(1, 2)) {
        const char *body = statement(depth - 1);
        result = text("%s%s: {\n%s%s}\n", result, i == default_place ? "default" : text("case %d", value),
                      body, chance(65) ? "break;\n" : "");
    }
    return text("%s}\n", result);
}

static struct bounded trip_count(void)
{
    if (gen.scope.repeats * MAX_SMALL > MAX_REPEATS)
        return bounded_by(text("(int)(%s & 1)", expression(SCALAR(INT), 0)), false, 0, 1);
    if (gen.scope.repeats * MAX_LENGTH <= MAX_REPEATS && chance(25)) {
        int count = ONE_OF(8, 9, 16, 19);
        return chance(70) ? bounded_by("len", true, 1, MAX_LENGTH)
                          : bounded_by(text("%d", count), true, count, count);
    }
    if (chance(gen.uniform ? 25 : 75))
        return bounded_by(text("(int)(%s %% %d)", expression(SCALAR(UINT), 1), MAX_SMALL + 1), false, 0,
                          MAX_SMALL);
    return bounded_by(ONE_TEXT_OF("small", "small", "2", "4"), true, 1, MAX_SMALL);
}

static bool is_input(const struct variable *variable)
{
    return variable->role == INPUT;
}

/* The text before and after a loop's body. */
struct loop_frame {
    const char *head;
    const char *tail;
};

static struct loop_frame pointer_loop(const char *name, struct bounded trips)
{
    const struct variable *input = random_variable(is_input);
    int step = ONE_OF(1, 1, 2, 3);
    const char *first = input_index(input, (unsigned)(trips.high[0] * step), 1);
    const char *head =
        text("for (const %s %s *%s = %s + (%s), *end = %s + %s * %d; %s != end; %s += %d) {\n", input->space,
             type_name(input->type), name, input->name, first, name, trips.text, step, name, name, step);
    add_variable((struct variable){
        .name = name, .type = input->type, .space = input->space, .read_only = true, .is_pointee = true});
    return (struct loop_frame){head, "}\n"};
}

/* Each work-item walks along a row of its own. */
static struct loop_frame row_loop(const char *name, struct bounded trips)
{
    const struct variable *input = random_variable(is_input);
    const char *type = random_index_type();
    const char *start = input_index(input, (unsigned)trips.high[0], 0);
    struct variable item = {.name = text("%s[%s + %s]", input->name, start, name),
                            .type = input->type,
                            .space = input->space,
                            .read_only = true};
    struct place place = place_in(&item, 0);
    add_variable(item);
    add_atom(bounded_by(name, gen.uniform, 0, trips.high[0] - 1));
    return (struct loop_frame){text("for (%s %s = 0; %s < %s; %s++) {\nsum = sum * 33 + %s;\n", type, name,
                                    name, trips.text, name, converted(place.text, place.type, SCALAR(UINT))),
                               "}\n"};
}

static struct loop_frame counting_loop(const char *name, struct bounded trips)
{
    const char *type = chance(15) ? ONE_TEXT_OF("short", "uchar") : random_index_type();
    struct bounded counter = bounded_by(name, gen.uniform, 0, trips.high[0] - 1);
    struct loop_frame frame = {.tail = "}\n"};
    switch (choose(8)) {
    case 0:
        frame.head = text("for (%s %s = %s; %s-- > 0;) {\n", type, name, trips.text, name);
        break;
    case 1:
        frame.head = text("{\n%s %s = 0;\ndo {\n", type, name);
        frame.tail = text("} while (++%s < %s);\n}\n", name, trips.text);
        break;
    case 2:
        frame.head = text("for (%s %s = 0; %s < %ld && %s; %s++) {\n", type, name, name, trips.high[0],
                          condition(1), name);
        break;
    case 3: {
        struct bounded start = *random_atom();
        int step = ONE_OF(1, 1, 2, 8, 32);
        const char *limit = chance(40) ? text(" && %s < n", name) : "";
        frame.head = text("for (%s %s = %s; %s < %s + %s * %d%s; %s += %d) {\n", random_index_type(), name,
                          start.text, name, start.text, trips.text, step, limit, name, step);
        EACH_LAUNCH (l) {
            counter.low[l] = start.low[l];
            counter.high[l] = start.high[l] + (trips.high[0] - 1) * step;
        }
        break;
    }
    default:
        frame.head = text("for (%s %s = 0; %s < %s; %s++) {\n", type, name, name, trips.text, name);
    }
    add_atom(counter);
    return frame;
}

const char *loop(unsigned depth)
{
    const char *name = new_name("i");
    const char *next = new_name("next");
    const char *done = new_name("done");
    begin_steering();
    struct bounded trips = trip_count();
    bool walks_row = chance(15);
    /* The row differs between work-items even where the number of rounds does not. */
    gen.uniform &= !walks_row;
    struct loop_frame frame = walks_row    ? row_loop(name, trips)
                              : chance(10) ? pointer_loop(name, trips)
                                           : counting_loop(name, trips);
    end_steering();
    if (walks_row && chance(50))
        return text("%s%s", frame.head, frame.tail);

    /* A uniform loop without barriers may be left by some work-items only. */
    gen.scope.converged &= !chance(20);
    gen.scope.repeats *= (unsigned)trips.high[0];
    gen.scope.targets[BREAK_TARGET] = target_here("break;");
    gen.scope.targets[CONTINUE_TARGET] = target_here("continue;");
    add_target(text("goto %s;", next));
    add_target(text("goto %s;", done));
    return label_if_used(text("%s%s%s", frame.head, label_if_used(block(depth), next), frame.tail), done);
}

/* Blocks that jump to each other in any way, so that loops may have several entries. */
const char *tangle(unsigned depth)
{
    const char *fuel = new_name("fuel");
    const char *labels[MAX_TANGLE_BLOCKS];
    int count = between(2, MAX_TANGLE_BLOCKS);
    gen.scope.converged &= chance(50);
    gen.scope.repeats *= TANGLE_FUEL + 1;
    for (int i = 0; i < count; i++) {
        labels[i] = new_name("part");
        add_target(text("if (%s++ < %d) goto %s;", fuel, TANGLE_FUEL, labels[i]));
    }

    const char *result = text("{\nint %s = 0;\n", fuel);
    for (int i = -1; i < count; i++) {
        if (i >= 0)
            result = text("%s%s:;\n%s", result, labels[i], statement(depth / 2));
        int to = between(0, count - 1);
        struct frame frame = enter_node(NODE_DETAIL, 0);
        gen.uniform = chance(30) || gen.scope.converged;
        if (chance(85))
            result = text("%sif (%s%s) goto %s;\n", result, condition(0),
                          to <= i ? text(" && %s++ < %d", fuel, TANGLE_FUEL) : "", labels[to]);
        end_steering();
        leave_node(frame);
    }
    return text("%s}\n", result);
}

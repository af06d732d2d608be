/* The ranges that a kernel is launched over, and the ids and numbers that follow from them. */
#include "generator.h"

#include <stdio.h>
#include <string.h>

static const char *const global_ids[] = {"x", "y", "z"};
static const char *const local_ids[] = {"lx", "ly", "lz"};

static size_t random_offset(unsigned dimension)
{
    static const size_t edges[] = {(size_t)1 << 31, (size_t)1 << 32, (size_t)1 << 40, 1 << 16};
    if (gen.is_relative && chance(60)) {
        size_t edge = PICK(edges);
        return edge - choose(40);
    }
    return choose(dimension == 0 ? 40 : 4);
}

static void choose_pair(struct launch pair[2])
{
    unsigned dimensions = gen.test->dimensions;
    bool has_short_rows = dimensions > 1 && chance(15);
    bool has_offset = chance(35);
    bool is_ragged = gen.is_modern && chance(35);
    pair[0].leaves_local_size_open = pair[1].leaves_local_size_open = !gen.uses_groups && chance(50);
    pair[0].overlaps = pair[1].overlaps = chance(50);

    size_t room = MAX_GROUP_SIZE;
    for (unsigned d = 0; d < 3; d++) {
        bool is_long = d == has_short_rows;
        bool is_flat = d >= dimensions || (!is_long && chance(12));
        size_t local =
            is_long ? ONE_OF(8, 1, 2, 3, 4, 5, 7, 8, 12, 16, 16, 16, 24, 32, 32, 32, 33, 64, 64, 100, 128)
                    : ONE_OF(1, 1, 2, 2, 3, 4, 4, d == 1 ? 8 : 1);
        local = is_flat ? 1 : jet_min(local, room);
        room /= local;
        size_t most = is_long ? (dimensions == 1 ? 600 : 100) : (d == 1 ? 12 : 3);
        for (unsigned i = 0; i < 2; i++) {
            size_t size = is_flat ? 1 : 2 + choose(most);
            pair[i].local_size[d] = local;
            pair[i].global_size[d] = is_ragged ? size : jet_round_up(size, local);
            pair[i].offset[d] = has_offset && d < dimensions ? random_offset(d) : 0;
        }
    }
}

void choose_launches(void)
{
    for (unsigned l = 0; l < LAUNCH_COUNT; l += 2) {
        struct frame frame = enter_node(NODE_DETAIL, 0);
        choose_pair(&gen.test->launches[l]);
        leave_node(frame);
    }
}

struct argument *add_argument(const char *declaration, const char *name, enum argument_kind kind,
                              struct type type)
{
    struct argument *argument = &gen.test->arguments[gen.test->argument_count++];
    *argument = (struct argument){
        .name = name, .declaration = text("%s%s", declaration, name), .kind = kind, .type = type};
    return argument;
}

struct argument *find_argument(const char *name)
{
    struct argument *argument = gen.test->arguments;
    while (strcmp(argument->name, name) != 0)
        argument++;
    return argument;
}

static int64_t *add_number(enum scalar scalar, const char *name)
{
    return add_argument(text("%s ", type_name(SCALAR(scalar))), name, ARGUMENT_NUMBER, SCALAR(scalar))
        ->values;
}

static void add_number_atom(const char *name)
{
    struct bounded atom = {.text = name, .uniform = true};
    EACH_LAUNCH (l)
        atom.low[l] = atom.high[l] = find_argument(name)->values[l];
    add_atom(atom);
}

static void add_ids(unsigned d, struct bounded *id)
{
    struct bounded local = {.text = local_ids[d]};
    *id = (struct bounded){.text = global_ids[d]};
    EACH_LAUNCH (l) {
        const struct launch *launch = &gen.test->launches[l];
        id->low[l] = gen.is_relative ? 0 : (int64_t)launch->offset[d];
        id->high[l] = id->low[l] + (int64_t)launch->global_size[d] - 1;
        local.high[l] = (int64_t)launch->local_size[d] - 1;
    }
    if (d < gen.test->dimensions)
        add_atom(*id);
    if (d < gen.test->dimensions && gen.uses_groups)
        add_atom(local);
}

static void add_group_atoms(void)
{
    struct bounded lid = {.text = "lid"};
    struct bounded group = {.text = "group", .uniform = true};
    EACH_LAUNCH (l) {
        const struct launch *launch = &gen.test->launches[l];
        lid.high[l] = (int64_t)(launch->local_size[0] * launch->local_size[1] * launch->local_size[2]) - 1;
        group.high[l] = (int64_t)((launch->global_size[0] - 1) / launch->local_size[0]);
    }
    add_atom(lid);
    add_atom(group);
}

void add_numbers_and_ids(void)
{
    struct bounded ids[3];
    for (unsigned d = 0; d < 3; d++)
        add_ids(d, &ids[d]);
    if (gen.uses_groups)
        add_group_atoms();

    int64_t *width = add_number(INT, "width"), *height = add_number(INT, "height");
    int64_t *total = add_number(INT, "total"), *n = add_number(INT, "n");
    int64_t *small = add_number(INT, "small"), *len = add_number(INT, "len");
    int64_t *bits = add_number(UINT, "bits"), *base = add_number(UINT, "base");
    EACH_LAUNCH (l) {
        width[l] = ids[0].high[l] + 1;
        height[l] = ids[1].high[l] + 1;
        total[l] = width[l] * height[l] * (ids[2].high[l] + 1);
        n[l] = width[l] - choose(chance(50) ? (size_t)width[l] : jet_min(width[l], 10));
        small[l] = between(1, MAX_SMALL);
        len[l] = between(1, MAX_LENGTH);
        /* Adding an id to it often wraps around, as a signed or as an unsigned number. */
        bits[l] = (uint32_t)ONE_OF(1 << 16, INT32_MIN, 0, 0, 0x12345678);
        bits[l] = (uint32_t)(bits[l] - choose(50));
        base[l] = (uint32_t)gen.test->launches[l].offset[0];
    }
    static const char *const atoms[] = {"n", "small", "len", "width", "height"};
    for (size_t i = 0; i < JET_COUNT(atoms) - (gen.test->dimensions == 1); i++)
        add_number_atom(atoms[i]);
}

/* Puts a declaration before the code, if that needs it. */
static const char *with_id(const char *code, const char *type, const char *name, const char *value)
{
    return mentions(code, name) ? text("const %s %s = %s;\n%s", type, name, value, code) : code;
}

const char *declare_ids(const char *body)
{
    static const char *const slots[] = {"x", "y * width + x", "(z * height + y) * width + x"};
    static const char *const lids[] = {"lx", "ly * get_local_size(0) + lx",
                                       "(lz * get_local_size(1) + ly) * get_local_size(0) + lx"};
    struct frame frame = enter_node(NODE_DETAIL, 0);
    const char *type = random_index_type();
    const char *local_type = random_index_type();
    bool subtracts_base = chance(50);
    bool goes_by_group = gen.uses_groups && chance(30);
    leave_node(frame);

    body = with_id(body, type, "slot", slots[gen.test->dimensions - 1]);
    body = with_id(body, local_type, "lid", lids[gen.test->dimensions - 1]);
    body = with_id(body, "int", "items", "get_local_size(0) * get_local_size(1) * get_local_size(2)");
    body = with_id(body, local_type, "group", "get_group_id(0)");
    for (unsigned d = 3; d-- > 0;) {
        const char *id = text("get_global_id(%u)", d);
        if (gen.is_relative && goes_by_group)
            id = text("get_group_id(%u) * get_%slocal_size(%u) + get_local_id(%u)", d,
                      gen.is_modern ? "enqueued_" : "", d, d);
        else if (gen.is_relative)
            id = d == 0 && subtracts_base ? text("(uint)%s - base", id)
                                          : text("%s - get_global_offset(%u)", id, d);
        body = with_id(body, local_type, local_ids[d], text("get_local_id(%u)", d));
        body = with_id(body, type, global_ids[d], id);
    }
    return body;
}

void print_launch(const struct test_case *test, unsigned index)
{
    const struct launch *launch = &test->launches[index];
    const size_t *sizes[] = {launch->offset, launch->global_size, launch->local_size};
    static const char *const names[] = {"offset", "global size", "local size"};
    printf("// Launch %u:", index);
    for (unsigned i = 0; i < (launch->leaves_local_size_open ? 2 : 3); i++)
        for (unsigned d = 0; d < test->dimensions; d++)
            printf("%s%zu", d ? "," : text(" %s ", names[i]), sizes[i][d]);
    printf("\n//  ");
    for (unsigned i = 0; i < test->argument_count; i++) {
        const struct argument *argument = &test->arguments[i];
        if (argument->kind == ARGUMENT_TWIN && launch->overlaps)
            printf(" %s=%s", argument->name, argument[-1].name);
        else if (argument->image_width[index])
            printf(" %s=%s[%ld][%ld]", argument->name, type_name(argument->type),
                   argument->values[index] / argument->image_width[index], argument->image_width[index]);
        else
            printf(argument->kind == ARGUMENT_NUMBER ? " %s=%ld" : " %s[%ld]", argument->name,
                   argument->values[index]);
    }
    printf("\n");
}

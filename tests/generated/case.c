/* Chooses what kind of kernel to write and what memory it gets, and puts its source together. */
#include "generator.h"

#include <string.h>

struct generator gen;

static struct type random_element_type(void)
{
    if (chance(8))
        return SCALAR(RECORD);
    struct type type = chance(25) ? gen.callee_type : random_type();
    /* A store of three components may write anything to the fourth. */
    type.count += type.count == 3;
    return type;
}

static struct argument *add_buffer(const char *space, const char *name, enum argument_kind kind,
                                   struct type type)
{
    return add_argument(text("%s%s %s *", kind == ARGUMENT_INPUT ? "const " : "", space, type_name(type)),
                        name, kind, type);
}

static void add_input(const char *name)
{
    struct variable input = {.name = name, .type = random_element_type(), .role = INPUT};
    input.space = chance(12) ? "constant" : "global";
    input.buffer = add_buffer(input.space, name, ARGUMENT_INPUT, input.type);
    input.buffer->is_padded = uses(STRAY_READS) && chance(70);
    EACH_LAUNCH (l)
        input.buffer->values[l] = between(1, 300);
    add_argument("int ", element_count(&input), ARGUMENT_NUMBER, SCALAR(INT));
    add_variable(input);
}

static struct variable owned_array(const char *name, enum role role, struct type type)
{
    struct variable array = {
        .name = name, .type = type, .role = role, .space = role == TILE ? "local" : "global"};
    array.length = role == TILE ? ONE_OF(1, 1, 1, 2, 3) : ONE_OF(1, 1, 1, 1, 2, 2, 3, 4, 4, 9);
    array.length = type_size(type) > 32 ? 1 : array.length;
    array.order = ONE_OF(ASCENDING, ASCENDING, ASCENDING, ASCENDING, DESCENDING, ROTATED);
    array.planar = chance(30);
    array.gap = role == OUTPUT && !array.planar && chance(15);
    array.buffer = add_buffer(array.space, name, role == TILE ? ARGUMENT_LOCAL : ARGUMENT_OUTPUT, type);
    EACH_LAUNCH (l) {
        int64_t owners = role == TILE ? MAX_GROUP_SIZE : find_argument("total")->values[l];
        array.buffer->values[l] = owners * (array.length + array.gap) - array.gap;
    }
    return array;
}

static void add_output(const char *name)
{
    struct variable output = owned_array(name, OUTPUT, random_element_type());
    add_variable(output);
    if (!chance(25))
        return;
    output.name = text("%s_twin", name);
    memcpy(add_buffer("global", output.name, ARGUMENT_TWIN, output.type)->values, output.buffer->values,
           sizeof output.buffer->values);
    add_variable(output);
}

static void add_memory(void)
{
    for (int i = between(2, 3); i > 0; i--)
        add_input(text("in%d", i));
    for (int i = between(1, 2); i > 0; i--)
        add_output(text("out%d", i));
    if (gen.uses_barriers)
        add_variable(owned_array("tile1", TILE, SCALAR(UINT)));
    if (gen.uses_barriers && chance(50))
        add_variable(owned_array("tile2", TILE, random_type()));

    struct argument *notice = add_buffer("local", "notice", ARGUMENT_LOCAL, SCALAR(UINT));
    struct argument *counters = add_buffer("global", "counters", ARGUMENT_OUTPUT, SCALAR(UINT));
    struct argument *result = add_buffer("global", "result", ARGUMENT_OUTPUT, SCALAR(UINT));
    EACH_LAUNCH (l) {
        notice->values[l] = 1;
        counters->values[l] = COUNTER_COUNT;
        result->values[l] = find_argument("total")->values[l];
    }
}

/* Drops the arguments that the code does not use, and makes some local ones variables of the kernel. */
static const char *assemble(const char *callee, const char *body)
{
    struct test_case *test = gen.test;
    callee = mentions(body, "callee") ? callee : "";
    const char *code = text("%s%s", callee, body);
    const char *parameters = "", *callee_parameters = "", *callee_arguments = "";
    unsigned kept = 0;
    for (unsigned i = 0; i < test->argument_count; i++) {
        struct argument argument = test->arguments[i];
        bool is_variable = chance(60) && argument.kind == ARGUMENT_LOCAL;
        if (argument.kind == ARGUMENT_INPUT && !argument.image_width[0])
            memcpy(test->arguments[i + 1].values, argument.values, sizeof argument.values);
        if (!mentions(code, argument.name) && !mentions(code, text("%s_twin", argument.name)))
            continue;
        callee_parameters = joined(callee_parameters, argument.declaration);
        callee_arguments = joined(callee_arguments, argument.name);
        if (is_variable) {
            body = text("local %s %s[%ld];\n%s", type_name(argument.type), argument.name, argument.values[0],
                        body);
        } else {
            parameters = joined(parameters, argument.declaration);
            test->arguments[kept++] = argument;
        }
    }
    test->argument_count = kept;

    if (*callee)
        callee = text("#define ARGUMENTS %s\n%suint callee(%s, private %s *operand)\n{\n%s}\n",
                      callee_arguments, chance(20) ? "__attribute__((noinline)) " : "", callee_parameters,
                      type_name(gen.callee_type), callee);
    const char *attribute =
        test->sub_group_size == DEFAULT_SUB_GROUP_SIZE
            ? ""
            : text("__attribute__((intel_reqd_sub_group_size(%u)))\n", test->sub_group_size);
    const char *source = text("%s%skernel void generated(%s)\n{\n%s}\n", callee, attribute, parameters, body);
    if (uses(KEPT_POINTERS) && (strstr(source, "cursor") || strstr(source, "table")))
        source = text("%s%s", gen.preparation, source);
    source = text("%s%s", definitions_for(source), source);
    return indented(
        text("#pragma OPENCL FP_CONTRACT OFF\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n%s%s",
             mentions(source, "record") ? RECORD_DEFINITION : "", source));
}

static void choose_features(void)
{
    bool *has = gen.features;
    for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
        has[feature] = chance(feature == RELAXED_MATH ? 10 : 20);
    gen.uses_groups = chance(55) || has[SUB_GROUPS];
    gen.uses_barriers = gen.uses_groups && (chance(65) || has[SUB_GROUPS]);
    gen.is_modern = chance(45) || has[KEPT_POINTERS] || has[SUB_GROUPS];
    /* The work-items of a sub-group run in lock step, so none can wait for another. */
    has[WAITING] &= !has[SUB_GROUPS];
    has[EARLY_RETURNS] = gen.uses_barriers && !has[SUB_GROUPS] && chance(40);
    has[SKIPPED_BARRIERS] = gen.uses_barriers && !has[SUB_GROUPS] && chance(40);
    has[WILD_CASTS] &= !has[RELAXED_MATH];
    has[LONG_LONG] &= !has[RELAXED_MATH];
}

static void leave_out_faults(void)
{
    static const enum feature faults[] = {EARLY_RETURNS, SKIPPED_BARRIERS, STRAY_READS, MISALIGNED_WORDS,
                                          POINTER_DIFFERENCES};
    for (size_t i = 0; i < JET_COUNT(faults); i++)
        gen.features[faults[i]] = false;
}

static void add_what_features_need(void)
{
    if (uses(WAITING))
        add_locks();
    if (uses(IMAGES))
        add_images();
    if (uses(OWN_OVERLOADS))
        add_overload();
    if (uses(KEPT_POINTERS))
        add_tables();
}

const struct test_case *generate_case(const struct recipe *recipe)
{
    static struct test_case test;
    forget_texts();
    start_choices(recipe, &test.outline);
    gen = (struct generator){.test = &test, .scope = {.target_count = FIRST_LABEL_TARGET, .repeats = 1}};
    choose_features();
    if (recipe->has_no_faults)
        leave_out_faults();
    gen.callee_has_barriers = gen.uses_barriers && chance(60);
    gen.is_relative = chance(35);
    gen.counter_atomic = random_atomic();
    gen.callee_type = random_type();
    test.seed = recipe->seed;
    test.options = text("-w%s%s", gen.is_modern ? " -cl-std=CL3.0" : "",
                        uses(RELAXED_MATH) ? " -cl-fast-relaxed-math" : "");
    test.dimensions = ONE_OF(1, 1, 1, 2, 2, 2, 3);
    test.sub_group_size = uses(SUB_GROUPS) && chance(50) ? ONE_OF(4, 8, 32) : DEFAULT_SUB_GROUP_SIZE;
    test.argument_count = 0;

    choose_launches();
    add_numbers_and_ids();
    add_memory();
    add_what_features_need();
    const char *callee = chance(35) ? callee_body() : "";
    gen.has_callee = *callee;
    test.source = assemble(callee, kernel_body(callee));
    return &test;
}

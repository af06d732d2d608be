/* Each sub-group function against a model on the host, for every type, size and shape of group. */
#include "harness.h"
#include "support/arith.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef __int128 number;

/* Results are compared as longs. Floating-point values are small integers, and their infinities saturate. */
struct type {
    const char *name;
    number least;
    number most;
    bool is_floating;
};

static const struct scenario {
    struct type type;
    size_t required_size;
    size_t global[3];
    size_t local[3];
    const char *options;
} scenarios[] = {
    {{"int", INT32_MIN, INT32_MAX, false}, 0, {128, 1, 1}, {64, 1, 1}, ""},
    {{"uint", 0, UINT32_MAX, false}, 0, {23, 5, 1}, {10, 3, 1}, "-cl-std=CL3.0"},
    {{"float", INT64_MIN, INT64_MAX, true}, 32, {190, 1, 1}, {75, 1, 1}, "-cl-std=CL2.0"},
    {{"double", INT64_MIN, INT64_MAX, true}, 4, {6, 6, 4}, {3, 3, 2}, ""},
    {{"half", INT64_MIN, INT64_MAX, true}, 8, {32, 4, 1}, {16, 2, 1}, "-cl-std=CL3.0"},
    {{"char", INT8_MIN, INT8_MAX, false}, 32, {16, 12, 1}, {8, 6, 1}, ""},
    {{"uchar", 0, UINT8_MAX, false}, 8, {100, 1, 1}, {21, 1, 1}, "-cl-std=CL3.0 -cl-opt-disable"},
    {{"short", INT16_MIN, INT16_MAX, false}, 16, {2, 40, 1}, {1, 20, 1}, ""},
    {{"ushort", 0, UINT16_MAX, false}, 0, {70, 1, 1}, {7, 1, 1}, ""},
    {{"long", INT64_MIN, INT64_MAX, false}, 0, {20, 6, 1}, {10, 3, 1}, "-cl-opt-disable"},
    {{"ulong", 0, UINT64_MAX, false}, 8, {3, 2, 1}, {1, 1, 1}, ""},
};

struct sub_group {
    const struct type *type;
    unsigned width;
    unsigned size;
    unsigned id;
    unsigned count;
    uint32_t active;
    size_t items[32];
    int seeds[32];
};

static const number undefined = (number)1 << 100;

static number wrap(const struct type *type, number value)
{
    return ((value - type->least) & (type->most - type->least)) + type->least;
}

/* The operands, as the kernel makes them from a work-item's seed. */
enum operand {
    X,
    FACTOR,
    TRUTH
};

static number value_in(const struct sub_group *group, enum operand operand, unsigned lane)
{
    if (lane >= group->size || !(group->active >> lane & 1))
        return undefined;
    int seed = group->seeds[lane];
    if (operand == TRUTH)
        return (seed & 6) != 0;
    return wrap(group->type, operand == X ? seed : seed % 7 == 0 ? -2 : 1);
}

/* Combines the active lanes from `first` to before `end`. '<' and '>' are min and max. */
static number fold(const struct sub_group *group, char operation, enum operand operand, unsigned first,
                   unsigned end)
{
    number total = operation == '<' ? group->type->most : operation == '>' ? group->type->least : 0;
    if (operation == '*' || operation == '&')
        total = operation == '*' || operand == TRUTH ? 1 : -1;
    for (unsigned lane = first; lane < end; lane++) {
        number value = value_in(group, operand, lane);
        if (value == undefined)
            continue;
        switch (operation) {
        case '+':
            total += value;
            break;
        case '*':
            total = (int64_t)((uint64_t)total * (uint64_t)value);
            break;
        case '&':
            total &= value;
            break;
        case '|':
            total |= value;
            break;
        case '^':
            total ^= value;
            break;
        default:
            total = (value < total) == (operation == '<') ? value : total;
        }
    }
    return wrap(group->type, total);
}

static uint32_t ballot_of(const struct sub_group *group)
{
    uint32_t lanes = 0;
    for (unsigned lane = 0; lane < group->size; lane++)
        lanes |= (uint32_t)(value_in(group, TRUTH, lane) == 1) << lane;
    return lanes;
}

#define AT(source) value_in(group, X, source)
#define BELOW(count) ((UINT64_C(1) << (count)) - 1)
#define PATTERN 0x9d5a6cb6U

#define REDUCE_AND_SCANS(ROW, prefix, name, text, operation, operand)                                        \
    ROW(prefix "reduce_" name "(" text ")", fold(group, operation, operand, 0, width))                       \
    ROW(prefix "scan_inclusive_" name "(" text ")", fold(group, operation, operand, 0, lane + 1))            \
    ROW(prefix "scan_exclusive_" name "(" text ")", fold(group, operation, operand, 0, lane))

#define NON_UNIFORM(ROW, name, text, operation, operand)                                                     \
    REDUCE_AND_SCANS(ROW, "sub_group_non_uniform_", name, text, operation, operand)                          \
    ROW("sub_group_clustered_reduce_" name "(" text ", 4)",                                                  \
        fold(group, operation, operand, lane & ~3U, (lane | 3) + 1))

/* These are called by every work-item. */
#define UNIFORM_ROWS(ROW)                                                                                    \
    REDUCE_AND_SCANS(ROW, "sub_group_", "add", "x", '+', X)                                                  \
    REDUCE_AND_SCANS(ROW, "sub_group_", "min", "x", '<', X)                                                  \
    REDUCE_AND_SCANS(ROW, "sub_group_", "max", "x", '>', X)                                                  \
    ROW("sub_group_all(truth) != 0", ballot_of(group) == group->active)                                      \
    ROW("sub_group_any(!truth) != 0", ballot_of(group) != group->active)                                     \
    ROW("sub_group_broadcast(x, get_sub_group_size() - 1)", AT(group->size - 1))                             \
    ROW("sub_group_broadcast((VECTOR(3))(0, 1, x), 2).z", AT(2))                                             \
    ROW("sub_group_shuffle_xor(x, 1)", AT(lane ^ 1))                                                         \
    ROW("intel_sub_group_shuffle(x, seed & 3)", AT(group->seeds[lane] & 3))                                  \
    ROW("intel_sub_group_shuffle_xor(x, 2)", AT(lane ^ 2))                                                   \
    ROW("intel_sub_group_shuffle_down(x, factor, 3)",                                                        \
        value_in(group, lane + 3 < width ? X : FACTOR, (lane + 3) % width))                                  \
    ROW("intel_sub_group_shuffle_up(factor, x, lane % 2 + 1)",                                               \
        value_in(group, lane > 1 ? X : FACTOR, (lane - lane % 2 - 1) % width))

/* These are called by some. */
#define DIVERGENT_ROWS(ROW)                                                                                  \
    ROW("get_max_sub_group_size()", width)                                                                   \
    ROW("get_sub_group_size()", group->size)                                                                 \
    ROW("get_num_sub_groups()", group->count)                                                                \
    ROW("get_sub_group_id()", group->id)                                                                     \
    ROW("lane", lane)                                                                                        \
    NON_UNIFORM(ROW, "add", "x", '+', X)                                                                     \
    NON_UNIFORM(ROW, "mul", "factor", '*', FACTOR)                                                           \
    NON_UNIFORM(ROW, "min", "x", '<', X)                                                                     \
    NON_UNIFORM(ROW, "max", "x", '>', X)                                                                     \
    ROW("sub_group_clustered_reduce_add(x, 1)", AT(lane))                                                    \
    ROW("sub_group_shuffle(x, seed & 3)", AT(group->seeds[lane] & 3))                                        \
    ROW("sub_group_shuffle_xor(x, 3)", AT(lane ^ 3))                                                         \
    ROW("sub_group_shuffle_up(x, 2)", AT(lane - 2))                                                          \
    ROW("sub_group_shuffle_down(x, seed & 1)", AT(lane + (group->seeds[lane] & 1)))                          \
    ROW("sub_group_rotate(x, -1)", AT((lane + width - 1) % width))                                           \
    ROW("sub_group_clustered_rotate(x, 5, 4)", AT(lane / 4 * 4 + (lane + 5) % 4))                            \
    ROW("sub_group_non_uniform_broadcast((VECTOR(2))(1, x), 1).y", AT(1))                                    \
    ROW("sub_group_broadcast_first(x)", AT(__builtin_ctz(group->active)))                                    \
    ROW("sub_group_elect() != 0", (group->active & BELOW(lane)) == 0)                                        \
    ROW("sub_group_non_uniform_all(truth) != 0", ballot_of(group) == group->active)                          \
    ROW("sub_group_non_uniform_any(!truth) != 0", ballot_of(group) != group->active)                         \
    ROW("sub_group_non_uniform_all_equal(factor) != 0",                                                      \
        fold(group, '<', FACTOR, 0, width) == fold(group, '>', FACTOR, 0, width))                            \
    ROW("WHOLE(sub_group_ballot(truth))", ballot_of(group))

#define INTEGER_ROWS(ROW)                                                                                    \
    NON_UNIFORM(ROW, "and", "x", '&', X)                                                                     \
    NON_UNIFORM(ROW, "or", "x", '|', X)                                                                      \
    NON_UNIFORM(ROW, "xor", "x", '^', X)

/* These have no type, so the floating-point scenarios run them. */
#define PREDICATE_ROWS(ROW)                                                                                  \
    NON_UNIFORM(ROW, "logical_and", "truth", '&', TRUTH)                                                     \
    NON_UNIFORM(ROW, "logical_or", "truth", '|', TRUTH)                                                      \
    NON_UNIFORM(ROW, "logical_xor", "truth", '^', TRUTH)                                                     \
    ROW("sub_group_inverse_ballot(pattern) != 0", PATTERN >> lane & 1)                                       \
    ROW("sub_group_ballot_bit_extract(pattern, lane / 2) != 0", PATTERN >> lane / 2 & 1)                     \
    ROW("sub_group_ballot_bit_count(pattern)", __builtin_popcount(PATTERN &BELOW(width)))                    \
    ROW("sub_group_ballot_inclusive_scan(pattern)", __builtin_popcount(PATTERN &BELOW(lane + 1)))            \
    ROW("sub_group_ballot_exclusive_scan(pattern)", __builtin_popcount(PATTERN &BELOW(lane)))                \
    ROW("sub_group_ballot_find_lsb(pattern)", 1)                                                             \
    ROW("sub_group_ballot_find_msb(pattern)", 31 - __builtin_clz(PATTERN & BELOW(width)))                    \
    ROW("WHOLE(get_sub_group_eq_mask())", 1U << lane)                                                        \
    ROW("WHOLE(get_sub_group_lt_mask())", BELOW(lane))                                                       \
    ROW("WHOLE(get_sub_group_le_mask())", BELOW(lane + 1))                                                   \
    ROW("WHOLE(get_sub_group_gt_mask())", BELOW(width) - BELOW(lane + 1))                                    \
    ROW("WHOLE(get_sub_group_ge_mask())", BELOW(width) - BELOW(lane))

#define STATEMENT(text, model) "*out++ = AS_LONG(" text ");\n"
static const char source[] =
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#define JOIN(a, b) a##b\n"
    "#define PASTE(a, b) JOIN(a, b)\n"
    "#define VECTOR(length) PASTE(T, length)\n"
    "#define WHOLE(ballot) (as_ulong2(ballot).x + as_ulong2(ballot).y)\n"
    "#if WIDTH\n"
    "__attribute__((intel_reqd_sub_group_size(WIDTH)))\n"
    "#endif\n"
    "kernel void k(global const int *seeds, global long *out, int stride, uint4 pattern) {\n"
    "size_t i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +\n"
    "           get_global_id(0);\n"
    "int seed = seeds[i], truth = seed & 6;\n"
    "T x = seed, factor = seed % 7 == 0 ? -2 : 1;\n"
    "uint lane = get_sub_group_local_id();\n"
    "out += i * stride;\n" UNIFORM_ROWS(STATEMENT) "if (seed % 3 != 0) {\n" DIVERGENT_ROWS(
        STATEMENT) "#if FLOATING\n" PREDICATE_ROWS(STATEMENT) "#else\n" INTEGER_ROWS(STATEMENT) "#endif\n}}";

enum {
    MAX_ITEMS = 256,
    MAX_ROWS = 128
};

static int seeds[MAX_ITEMS];
static cl_long results[MAX_ITEMS][MAX_ROWS];

static void expect_value(const struct sub_group *group, unsigned lane, int row, const char *text,
                         number model)
{
    cl_long result = results[group->items[lane]][row];
    if (model != undefined && result != (cl_long)model)
        ck_abort_msg("%s: %s is %ld, not %ld, in lane %u of sub-group %u (work-item %zu)", group->type->name,
                     text, result, (cl_long)model, lane, group->id, group->items[lane]);
}

#define EXPECT_ROW(text, model) expect_value(group, lane, row++, text, model);

static void expect_lane(struct sub_group *group, unsigned lane, uint32_t in_branch)
{
    unsigned width = group->width;
    int row = 0;
    group->active = BELOW(group->size);
    UNIFORM_ROWS(EXPECT_ROW)

    group->active = in_branch;
    if (!(in_branch >> lane & 1)) {
        EXPECT_ROW("a branch not taken", 0)
        return;
    }
    DIVERGENT_ROWS(EXPECT_ROW)
    if (group->type->is_floating) {
        PREDICATE_ROWS(EXPECT_ROW)
    } else {
        INTEGER_ROWS(EXPECT_ROW)
    }
}

static size_t group_of(const struct scenario *scenario, size_t item)
{
    size_t group = 0;
    for (int d = 0; d < 3; item /= scenario->global[d++])
        group = group * MAX_ITEMS + item % scenario->global[d] / scenario->local[d];
    return group;
}

static void expect_item(const struct scenario *scenario, size_t item, size_t item_count)
{
    /* Within a group, the order of global ids is that of local ones. */
    size_t members[MAX_ITEMS];
    unsigned count = 0;
    unsigned place = 0;
    for (size_t other = 0; other < item_count; other++) {
        place = other == item ? count : place;
        if (group_of(scenario, other) == group_of(scenario, item))
            members[count++] = other;
    }

    unsigned width = scenario->required_size ?: 16;
    struct sub_group group = {&scenario->type, width, .id = place / width,
                              .count = (count + width - 1) / width};
    uint32_t in_branch = 0;
    for (unsigned at = group.id * width; at < count && group.size < width; at++, group.size++) {
        group.items[group.size] = members[at];
        group.seeds[group.size] = seeds[members[at]];
        in_branch |= (uint32_t)(seeds[members[at]] % 3 != 0) << group.size;
    }
    expect_lane(&group, place % width, in_branch);
}

TEST_LOOP(agree_with_the_model, JET_COUNT(scenarios))
{
    const struct scenario *scenario = &scenarios[iteration];
    for (int i = 0; i < MAX_ITEMS; i++)
        seeds[i] = (i * i * 5 + i * 37 + 11) % 61 - 30;

    char options[256];
    snprintf(options, sizeof options, "%s -DT=%s -DWIDTH=%zu -DFLOATING=%d -DAS_LONG=%s", scenario->options,
             scenario->type.name, scenario->required_size, scenario->type.is_floating,
             scenario->type.is_floating ? "convert_long_sat" : "(long)");
    cl_kernel kernel = build_kernel(source, options);
    cl_mem in = make_buffer(sizeof seeds, seeds);
    cl_mem out = make_buffer(sizeof results, NULL);
    cl_uint4 pattern = {{PATTERN, 1, 2, 3}};
    SET_ARGS(kernel, ARG(in), ARG(out), ARG((int)MAX_ROWS), {sizeof pattern, &pattern});
    launch_nd(kernel, 3, NULL, scenario->global, scenario->local);
    read_buffer(out, sizeof results, results);

    size_t item_count = scenario->global[0] * scenario->global[1] * scenario->global[2];
    for (size_t item = 0; item < item_count; item++)
        expect_item(scenario, item, item_count);
}

/* Groups in which some work-items return before a barrier, or go past one. */
#include "twin.h"

enum {
    GROUP = 40,
    ITEMS = 3 * GROUP,
};

static void compare_in_groups(int n, int m)
{
    COMPARE(.size = {ITEMS}, .group = {GROUP}, .words = ITEMS, .n = n, .m = m);
    COMPARE(.size = {16, 6}, .group = {8, 3}, .words = ITEMS, .n = n, .m = m);
}

TWIN(returns_by_data_and_by_division, {
    int i = get_global_linear_id(), place = get_local_linear_id();
    tile[place] = in[i];
    if (i / m >= n || in[i] % 3 == 0)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] += tile[place ^ 1];
    if (in[i] % 5 == 0)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[place] = out[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] += tile[place ^ 2];
})
TWIN_TEST(returns_by_data_and_by_division)
{
    compare_in_groups(7, 10);
    compare_in_groups(100, 3);
}

TWIN(returns_from_a_loop_of_barriers, {
    int i = get_global_linear_id(), place = get_local_linear_id();
    uint x = in[i];
    for (int turn = 0; turn < n; turn++) {
        tile[place] = x;
        if (x % m == 0) {
            out[i] = x + turn;
            return;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        x = x * 3 + tile[place ^ 1] + turn;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[i] = x;
})
TWIN_TEST(returns_from_a_loop_of_barriers)
{
    compare_in_groups(6, 7);
    compare_in_groups(3, 1);
    compare_in_groups(3, INT32_MAX);
}

TWIN(the_last_act_of_one_who_returns_is_seen, {
    int i = get_global_linear_id(), place = get_local_linear_id();
    if (place & 1) {
        tile[place] = in[i];
        return;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[place + 1];
})
TWIN_TEST(the_last_act_of_one_who_returns_is_seen)
{
    compare_in_groups(0, 0);
}

TWIN(those_who_skip_a_barrier_go_on_once, {
    int i = get_global_linear_id(), place = get_local_linear_id();
    tile[place] = in[i];
    if (i < n) {
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] ^= tile[place ^ 1];
    }
    out[i] += 3;
})
TWIN_TEST(those_who_skip_a_barrier_go_on_once)
{
    compare_in_groups(53, 0);
    compare_in_groups(GROUP, 0);
}

TWIN(barriers_in_both_arms_meet, {
    int i = get_global_linear_id(), place = get_local_linear_id();
    if (place & 1) {
        tile[place] = in[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    } else {
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = tile[place + 1];
    }
})
TWIN_TEST(barriers_in_both_arms_meet)
{
    compare_in_groups(0, 0);
}

/* Twins pair barriers by counting them, so here the host follows the group step by step. */
static void follow_skipping_group(uint32_t *x, unsigned turns)
{
    uint32_t tile[GROUP];
    for (unsigned turn = 0; turn < turns; turn++) {
        for (unsigned i = 0; i < GROUP; i++)
            tile[i] = x[i];
        for (unsigned i = 0; i < GROUP; i++)
            for (unsigned step = 0; step < (i + turn) % 3; step++)
                x[i] = x[i] * 5 + tile[(i + step + 1) % GROUP] + turn;
    }
}

TEST_LOOP(a_common_barrier_waits_for_those_at_an_optional_one, WIDTH_COUNT + 3)
{
    static const char *const options[WIDTH_COUNT + 3] = {
        [WIDTH_COUNT] = "-cl-opt-disable", "-g", "-cl-std=CL3.0 -DSUB_GROUPS"};
    use_width(iteration < WIDTH_COUNT ? iteration : 0);
    cl_kernel kernel = build_kernel("kernel void k(global uint *all, uint turns) {\n"
                                    "    local uint tile[40], next[40];\n"
                                    "    uint i = get_local_id(0), x = all[get_global_id(0)];\n"
                                    "    next[i] = x;\n"
                                    "    for (uint turn = 0; turn < turns; turn++) {\n"
                                    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                                    "        tile[39 - i] = next[39 - i];\n"
                                    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                                    "        for (uint step = 0; step < (i + turn) % 3; step++) {\n"
                                    "            x = x * 5 + tile[(i + step + 1) % 40] + turn;\n"
                                    "            barrier(CLK_LOCAL_MEM_FENCE);\n"
                                    "            next[i] = x + 0 * tile[i];\n"
                                    "        }\n"
                                    "    }\n"
                                    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                    "#ifdef SUB_GROUPS\n"
                                    "    i += sub_group_any(turns == 0);\n"
                                    "#endif\n"
                                    "    all[get_group_id(0) * 40 + 39 - i] = next[39 - i];\n"
                                    "}",
                                    options[iteration]);
    uint32_t *values = random_bytes(ITEMS * sizeof *values);
    cl_mem all = make_buffer(ITEMS * sizeof *values, values);
    SET_ARGS(kernel, ARG(all), ARG(4));
    launch(kernel, ITEMS, GROUP);
    for (size_t first = 0; first < ITEMS; first += GROUP)
        follow_skipping_group(values + first, 4);
    EXPECT_ELEMENTS(all, values, ITEMS);
}

TEST(returns_among_very_many_barriers)
{
    enum {
        TURNS = 30
    };
    cl_kernel kernel = build_kernel("#define TURN if (turns++ == id) return; tile[id] = turns; barrier(1);"
                                    "    out[id] += tile[39]; barrier(1);\n"
                                    "#define FIVE TURN TURN TURN TURN TURN\n"
                                    "kernel void k(global int *out) {\n"
                                    "    local int tile[40];\n"
                                    "    int id = get_local_id(0), turns = 0;\n"
                                    "    FIVE FIVE FIVE FIVE FIVE FIVE\n"
                                    "}",
                                    "");
    int expected[GROUP];
    for (int i = 0; i < GROUP; i++)
        expected[i] = i < TURNS ? i * (i + 1) / 2 : TURNS * (TURNS + 1) / 2;
    cl_mem out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, GROUP, GROUP);
    EXPECT_ELEMENTS(out, expected, GROUP);
}

/* Kernels large enough for the ways in which the back end keeps its time linear. */
#include "harness.h"

#include "support/bytes.h"

#include <stdint.h>
#include <string.h>

enum {
    COUNT = 24,
    GROUP = 12,
};

static void expect_results(struct jet_bytes *source, const uint32_t *expected)
{
    jet_bytes_printf(source, "out[get_global_id(0)] = v; }");
    cl_kernel kernel = build_kernel(jet_bytes_text(source), "");
    cl_mem out = make_buffer(COUNT * sizeof *expected, NULL);
    SET_ARGS(kernel, ARG(out), ARG(2));
    launch(kernel, COUNT, GROUP);
    EXPECT_ELEMENTS(out, expected, COUNT);
}

static struct jet_bytes begin_kernel(uint32_t *values)
{
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "kernel void k(global uint *out, int turns) { uint v = get_global_id(0);");
    for (uint32_t i = 0; i < COUNT; i++)
        values[i] = i;
    return source;
}

/* Regions are taken out by halves, and each gets a function. The loop keeps a value for the whole group. */
TEST(has_many_barriers)
{
    enum {
        STEPS = 35
    };
    uint32_t values[COUNT];
    struct jet_bytes source = begin_kernel(values);
    jet_bytes_printf(&source,
                     "local uint t[%d]; uint l = get_local_id(0); for (int turn = 0; turn < turns; turn++) {",
                     GROUP);
    for (int step = 1; step <= STEPS; step++)
        jet_bytes_printf(&source,
                         "t[l] = v; barrier(CLK_LOCAL_MEM_FENCE); v = 3 * v + t[(l + %d) %% %d] + turn; "
                         "barrier(CLK_LOCAL_MEM_FENCE);",
                         step, GROUP);
    jet_bytes_printf(&source, "}");

    for (uint32_t n = 0; n < 2 * STEPS; n++) {
        uint32_t old[COUNT];
        memcpy(old, values, sizeof old);
        for (uint32_t i = 0; i < COUNT; i++)
            values[i] = 3 * old[i] + old[i - i % GROUP + (i + n % STEPS + 1) % GROUP] + n / STEPS;
    }
    expect_results(&source, values);
}

TEST(has_a_long_block)
{
    uint32_t values[COUNT];
    struct jet_bytes source = begin_kernel(values);
    for (uint32_t step = 1; step <= 1500; step++) {
        jet_bytes_printf(&source, "v += v >> 3 ^ %uu;", step * 7919);
        for (uint32_t i = 0; i < COUNT; i++)
            values[i] += values[i] >> 3 ^ step * 7919;
    }
    expect_results(&source, values);
}

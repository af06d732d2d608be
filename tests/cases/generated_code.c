/* Machine-written source: 24 optional barrier stages and 360 branches on per-item data. */
#include "case.h"
#include "support/bytes.h"

#include <sys/resource.h>

enum {
    STAGES = 24,
    BRANCHES = 15,
    GROUP = 32,
    ITEMS = 2 * GROUP,
    ENABLED_STAGES = 0xb6d9e5
};

/* Writes one stage, and applies it to the host's values. */
static void add_stage(struct jet_bytes *source, cl_uint stage, cl_uint *v)
{
    for (cl_uint i = 0; i < BRANCHES; i++) {
        cl_uint factor = scramble(stage * BRANCHES + i) | 1, bit = 1u << (factor >> 27);
        jet_bytes_printf(source, "if (v & %uu) v = v * %uu + l; else v ^= (v >> 7) + %uu;\n", bit, factor,
                         stage);
        for (cl_uint g = 0; g < ITEMS; g++)
            v[g] = v[g] & bit ? v[g] * factor + g % GROUP : v[g] ^ ((v[g] >> 7) + stage);
    }

    jet_bytes_printf(source,
                     "if (stages & %uu) { t[l] = v; barrier(CLK_LOCAL_MEM_FENCE); "
                     "v += t[l ^ %u]; barrier(CLK_LOCAL_MEM_FENCE); }\n",
                     1u << stage, stage + 1);
    if (ENABLED_STAGES >> stage & 1) {
        cl_uint t[ITEMS];
        memcpy(t, v, sizeof t);
        for (cl_uint g = 0; g < ITEMS; g++)
            v[g] += t[g ^ (stage + 1)];
    }
}

TEST(compiles_many_barriers_and_branches)
{
    /* The compiler inherits this. Only work that grows exponentially with the stages comes near it. */
    ck_assert_int_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){30, 35}), 0);

    cl_uint v[ITEMS];
    for (cl_uint g = 0; g < ITEMS; g++)
        v[g] = scramble(g);
    cl_mem data = make_buffer(sizeof v, v);

    struct jet_bytes source = {0};
    jet_bytes_printf(&source,
                     "kernel void k(global uint *data, uint stages) {\n"
                     "local uint t[%d];\nuint l = get_local_id(0), v = data[get_global_id(0)];\n",
                     GROUP);
    for (cl_uint stage = 0; stage < STAGES; stage++)
        add_stage(&source, stage, v);
    jet_bytes_printf(&source, "data[get_global_id(0)] = v;\n}\n");

    cl_kernel kernel = build_kernel(jet_bytes_text(&source), "");
    SET_ARGS(kernel, ARG(data), ARG((cl_uint)ENABLED_STAGES));
    launch(kernel, ITEMS, GROUP);
    EXPECT_ELEMENTS(data, v, ITEMS);
}

/*
 * Barriers in loops, in branches that differ between groups, and after whole groups have returned.
 * Private values must survive each barrier.
 */
#include "case.h"

static const char source[] =
    SOURCE(kernel void flow(global const uint *in, global uint *out, local uint *t, uint rounds) {
        uint g = get_global_id(0), l = get_local_id(0), n = get_local_size(0), group = get_group_id(0);
        if (group % 4 == 3)
            return;
        uint v = in[g], kept = v ^ l;
        for (uint d = 1; d < n; d *= 2) {
            t[l] = v;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (l >= d)
                v += t[l - d];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (group & 1) {
            t[l] = v;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (l % 3 == 1)
                return;
            v = t[n - 1 - l];
        } else {
            for (uint r = 0; r < rounds + group; r++) {
                uint before = r * n + l;
                t[l] = v;
                barrier(CLK_LOCAL_MEM_FENCE);
                v = v * 3 + t[(l + 1) % n] + before;
                barrier(CLK_LOCAL_MEM_FENCE);
            }
        }
        out[g] = v + kept;
    });

enum {
    GROUPS = 8,
    LARGEST_GROUP = 256
};

static void model_group(const cl_uint *in, cl_uint *out, cl_uint n, cl_uint group, cl_uint rounds)
{
    if (group % 4 == 3)
        return;
    cl_uint v[LARGEST_GROUP], t[LARGEST_GROUP], sum = 0;
    for (cl_uint l = 0; l < n; l++)
        v[l] = sum += in[l];
    for (cl_uint r = 0; !(group & 1) && r < rounds + group; r++) {
        memcpy(t, v, sizeof t);
        for (cl_uint l = 0; l < n; l++)
            v[l] = v[l] * 3 + t[(l + 1) % n] + r * n + l;
    }
    for (cl_uint l = 0; l < n; l++) {
        if (!(group & 1))
            out[l] = v[l] + (in[l] ^ l);
        else if (l % 3 != 1)
            out[l] = v[n - 1 - l] + (in[l] ^ l);
    }
}

static const char *const options[] = {"", "-cl-opt-disable"};

TEST_LOOP(keeps_private_values_across_barriers, JET_COUNT(options))
{
    const cl_uint sizes[] = {1, 7, 32, 65, LARGEST_GROUP};
    cl_uint in[GROUPS * LARGEST_GROUP];
    for (cl_uint i = 0; i < JET_COUNT(in); i++)
        in[i] = scramble(i);
    cl_mem input = make_buffer(sizeof in, in);
    cl_kernel kernel = build_kernel(source, options[iteration]);

    for (cl_uint i = 0; i < JET_COUNT(sizes); i++) {
        cl_uint n = sizes[i], rounds = i % 3, expected[JET_COUNT(in)] = {0};
        for (cl_uint group = 0; group < GROUPS; group++)
            model_group(in + group * n, expected + group * n, n, group, rounds);
        cl_mem out = make_buffer(sizeof expected, NULL);
        SET_ARGS(kernel, ARG(input), ARG(out), LOCAL(n * sizeof(cl_uint)), ARG(rounds));
        launch(kernel, GROUPS * n, n);
        EXPECT_ELEMENTS(out, expected, JET_COUNT(expected));
    }
}

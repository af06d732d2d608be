// Assignments of small structs.
#include "workload.h"

enum {
    GROUP = 64,
    ROUNDS = 51,
    CHECKS = 64
};

static int group_count;
static cl_float4 *in, *out;

static void setup(Job *job)
{
    group_count = job_size(job, 4000, 4);
    in = job_buffer(job, ROLE_INPUT, group_count * GROUP, sizeof *in);
    out = job_buffer(job, ROLE_OUTPUT, group_count * GROUP, sizeof *out);
    rng_fill_floats(in->s, 4 * group_count * GROUP, -1, 1);
    JOB_LAUNCH(job, "record_rounds", grid_1d(group_count * GROUP, GROUP), arg_mem(in), arg_mem(out),
               arg_int(ROUNDS));
}

static void verify(const Job *job, Check *check)
{
    const cl_float4 *got = job_result(job, out);
    for (int n = 0; n < CHECKS; n++) {
        int first = check_sample_index(n, group_count) * GROUP;
        cl_float4 current[GROUP], previous[GROUP];
        memcpy(current, in + first, sizeof current);
        for (int round = 0; round < ROUNDS; round++) {
            memcpy(previous, current, sizeof current);
            for (int i = 0; i < GROUP; i++) {
                current[i] = previous[GROUP - 1 - i];
                current[i].s[0] += previous[i].s[1];
            }
        }
        for (int i = 0; i < GROUP; i++)
            for (int k = 0; k < 4; k++)
                check_close(check, first + i, got[first + i].s[k], current[i].s[k], 0);
    }
}

const Workload workload_record_rounds = {.name = "record_rounds", .setup = setup, .verify = verify};

// Tree reduction, relaunched on the partial sums until one value is left.
#include "workload.h"

enum {
    GROUP = 256,
    MAX_LEVELS = 5
};
static const double RELATIVE_TOLERANCE = 2e-6;

static int level_count;
static int sizes[MAX_LEVELS];
static float *levels[MAX_LEVELS];

static void setup(Job *job)
{
    sizes[0] = job_size(job, 3000000, 1000);
    levels[0] = job_buffer(job, ROLE_INPUT, sizes[0], sizeof(float));
    rng_fill_floats(levels[0], sizes[0], 0.1f, 1);
    for (level_count = 1; sizes[level_count - 1] > 1; level_count++) {
        int from = level_count - 1, to = level_count;
        sizes[to] = divide_up(sizes[from], GROUP);
        levels[to] = job_buffer(job, ROLE_OUTPUT, sizes[to], sizeof(float));
        JOB_LAUNCH(job, "reduce", grid_1d(sizes[from], GROUP), arg_mem(levels[from]), arg_mem(levels[to]),
                   arg_local(GROUP * sizeof(float)), arg_int(sizes[from]));
    }
}

// Every level is checked, because one lost element would vanish in the rounding of the total.
static void verify(const Job *job, Check *check)
{
    const float *in = levels[0];
    for (int level = 1; level < level_count; level++) {
        const float *got = job_result(job, levels[level]);
        for (int group = 0; group < sizes[level]; group++) {
            double want = 0;
            for (int i = group * GROUP; i < (group + 1) * GROUP && i < sizes[level - 1]; i++)
                want += in[i];
            check_close(check, group, got[group], want, RELATIVE_TOLERANCE * want);
        }
        in = got;
    }
}

const Workload workload_reduce = {.name = "reduce", .setup = setup, .verify = verify};

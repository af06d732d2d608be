// Look-ups in a table that fits in two registers, and global atomics on a few addresses.
#include "workload.h"

enum {
    CLASSES = 16,
    GROUP = 128,
    SPAN = 1 << 17
};

static int group_count, end_count;
static cl_int *starts, *ends, *limits, *counts;

static void setup(Job *job)
{
    group_count = job_size(job, 32, 2);
    end_count = job_size(job, 1000, 50);
    starts = job_buffer(job, ROLE_INPUT, group_count * GROUP, sizeof *starts);
    ends = job_buffer(job, ROLE_INPUT, end_count, sizeof *ends);
    limits = job_buffer(job, ROLE_INPUT, CLASSES, sizeof *limits);
    counts = job_buffer(job, ROLE_INOUT, group_count * CLASSES, sizeof *counts);
    for (int i = 0; i < group_count * GROUP; i++)
        starts[i] = rng_below(SPAN);
    for (int j = 0; j < end_count; j++)
        ends[j] = rng_below(SPAN);
    for (int c = 1; c < CLASSES; c++)
        limits[c] = 2 << c;
    JOB_LAUNCH(job, "gap_classes", grid_1d(group_count * GROUP, GROUP), arg_mem(starts), arg_mem(ends),
               arg_mem(limits), arg_mem(counts), arg_int(end_count));
}

static void verify(const Job *job, Check *check)
{
    const cl_int *got = job_result(job, counts);
    for (int group = 0; group < group_count; group++) {
        int want[CLASSES] = {0};
        for (int i = group * GROUP; i < (group + 1) * GROUP; i++) {
            for (int j = 0; j < end_count; j++) {
                int c = CLASSES - 1;
                while (abs(ends[j] - starts[i]) < limits[c])
                    c--;
                want[c]++;
            }
        }
        for (int c = 0; c < CLASSES; c++)
            check_exact(check, group * CLASSES + c, got[group * CLASSES + c], want[c]);
    }
}

const Workload workload_gap_classes = {.name = "gap_classes", .setup = setup, .verify = verify};

/* Which code a launch gets, and how that changes. Tests wait for what must happen, and time nothing. */
#include "harness.h"
#include "support/arith.h"

#include <jetcl/timer.h>
#include <jetcl/tools.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    atomic_int quick_codes, optimized_codes, cached_codes, trials;
    atomic_bool last_was_quick;
} seen;

static void CL_CALLBACK take_notice(const cl_notice_jetcl *notice, void *unused)
{
    (void)unused;
    const cl_command_notice_jetcl *command = (const cl_command_notice_jetcl *)notice;
    if (notice->kind == CL_NOTICE_PLAN_TRIED_JETCL) {
        seen.trials++;
    } else if (notice->kind != CL_NOTICE_COMMAND_ENQUEUED_JETCL) {
        atomic_fetch_add(
            ((const cl_kernel_notice_jetcl *)notice)->quick ? &seen.quick_codes : &seen.optimized_codes, 1);
        seen.cached_codes += notice->kind == CL_NOTICE_KERNEL_FOUND_IN_CACHE_JETCL;
    } else if (command->kernel_name) {
        seen.last_was_quick = command->quick;
    }
}

static void watch(const char *tiers, const char *tune)
{
    ck_assert_int_eq(setenv("JETCL_TIERS", tiers, true), 0);
    ck_assert_int_eq(setenv("JETCL_TUNE", tune, true), 0);
    cl_notice_kind_jetcl kinds = CL_NOTICE_COMMAND_ENQUEUED_JETCL | CL_NOTICE_KERNEL_COMPILED_JETCL |
                                 CL_NOTICE_KERNEL_FOUND_IN_CACHE_JETCL | CL_NOTICE_PLAN_TRIED_JETCL;
    EXPECT_OK(EXTENSION(clSubscribeJETCL)(fixture.platform, kinds, take_notice, NULL, NULL));
}

/* It adds to its result, so a work-item that runs twice or never shows. */
static const char stirring[] = SOURCE(kernel void k(global uint *data, uint turns) {
    uint i = get_global_id(1) * get_global_size(0) + get_group_id(0) * get_local_size(0) + get_local_id(0),
         x = i;
    for (uint t = 0; t < turns; t++)
        x = x * 5 + 1;
    data[i] += x;
});

static void expect_stirred(cl_mem data, size_t count, uint32_t turns, uint32_t launches)
{
    uint32_t factor = 1, term = 0;
    for (uint32_t t = 0; t < turns; t++)
        factor *= 5, term = term * 5 + 1;
    uint32_t *expected = allocate(count * sizeof *expected);
    for (uint32_t i = 0; i < count; i++)
        expected[i] = (i * factor + term) * launches;
    EXPECT_ELEMENTS(data, expected, count);
}

static cl_kernel make_stirring(cl_mem *data, size_t count, uint32_t turns)
{
    cl_kernel kernel = build_kernel(stirring, "");
    *data = make_buffer(count * sizeof(uint32_t), NULL);
    SET_ARGS(kernel, ARG(*data), ARG(turns));
    return kernel;
}

TEST(a_small_launch_starts_on_quick_code_of_any_local_size)
{
    watch("1", "0");
    cl_mem data;
    cl_kernel kernel = make_stirring(&data, 64, 20);
    for (size_t local = 1; local <= 64; local *= 2)
        launch(kernel, 64, local);
    ck_assert(seen.last_was_quick);
    ck_assert_int_eq(seen.quick_codes, 1);
    expect_stirred(data, 64, 20, 7);
}

TEST_LOOP(a_launch_that_is_timed_gets_optimised_code, 3)
{
    watch(iteration == 0 ? "0" : "1", "0");
    if (iteration == 1)
        fixture.queue = make_queue(CL_QUEUE_PROFILING_ENABLE);
    if (iteration == 2)
        EXPECT_OK(EXTENSION(clRecordTimerEventJETCL)(
            CREATE(EXTENSION(clCreateTimerEventJETCL), fixture.context, 0), fixture.queue));
    cl_mem data;
    cl_kernel kernel = make_stirring(&data, 256, 20);
    for (size_t local = 1; local <= 128; local *= 2) {
        launch(kernel, 256, local);
        ck_assert(!seen.last_was_quick);
    }
    /* The eighth size has code of its own too. */
    ck_assert_int_eq(seen.optimized_codes, 8);
    expect_stirred(data, 256, 20, 8);
}

static uint32_t launch_until_optimized(cl_kernel kernel, size_t count)
{
    uint32_t launches = 0;
    do {
        launch(kernel, count, 64);
        launches++;
    } while (seen.last_was_quick);
    return launches;
}

TEST(a_busy_kernel_is_optimised_and_the_next_program_starts_there)
{
    watch("1", "0");
    cl_mem data;
    cl_kernel kernel = make_stirring(&data, 256, 1000);
    uint32_t launches = launch_until_optimized(kernel, 256);
    ck_assert_uint_gt(launches, 1);
    expect_stirred(data, 256, 1000, launches);

    seen.cached_codes = 0;
    ck_assert_uint_eq(launch_until_optimized(make_stirring(&data, 256, 1000), 256), 1);
    ck_assert_int_eq(seen.cached_codes, 1);
}

TEST(a_process_too_short_to_be_optimised_has_the_next_one_wait)
{
    watch("1", "0");
    cl_mem data;
    pid_t child = fork();
    if (child == 0) {
        launch(make_stirring(&data, 256, 400000), 256, 64);
        _exit(clFinish(fixture.queue) != CL_SUCCESS);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    ck_assert_uint_eq(launch_until_optimized(make_stirring(&data, 256, 20), 256), 1);
}

TEST(a_forked_child_optimises_what_its_parent_had_ordered)
{
    watch("1", "0");
    cl_mem data;
    cl_kernel kernel = make_stirring(&data, 256, 30000);
    launch(kernel, 256, 64);
    pid_t child = fork();
    if (child == 0)
        _exit(launch_until_optimized(kernel, 256) == 0);
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

/* On quick code alone, each of these would take half a minute. */
DEFINE_TEST(a_running_launch_moves_to_optimised_code, 3, false)
{
    /* Many threads would have begun every tile before the code is made. */
    ck_assert_int_eq(setenv("JETCL_THREADS", "2", true), 0);
    open_fixture();
    static const size_t ranges[][4] = {{8000, 1, 8, 1}, {8000, 1, 100, 1}, {2, 4000, 2, 2}};
    const size_t *range = ranges[iteration];
    watch("1", "0");
    cl_mem data;
    launch_nd(make_stirring(&data, 8000, 1000000), 2, NULL, range, range + 2);
    ck_assert(seen.last_was_quick);
    ck_assert_int_gt(seen.optimized_codes, 0);
    expect_stirred(data, 8000, 1000000, 1);
}

TEST(a_program_may_be_released_while_it_is_optimised)
{
    watch("1", "1");
    for (int i = 0; i < 4; i++) {
        cl_program program = build_program(stirring, (const char *[]){"-DA", "-DB", "-DC", "-DD"}[i]);
        cl_kernel kernel = make_kernel(program, "k");
        cl_mem data = make_buffer(sizeof(uint32_t[16384]), NULL);
        SET_ARGS(kernel, ARG(data), ARG(17U));
        launch(kernel, 16384, 64);
        EXPECT_OK(clReleaseKernel(kernel));
        EXPECT_OK(clReleaseProgram(program));
        expect_stirred(data, 16384, 17, 1);
    }
    EXPECT_OK(clUnloadPlatformCompiler(fixture.platform));
}

/* With many threads, each claims one tile at a time. */
DEFINE_TEST(a_hot_kernel_tries_other_plans_and_runs_each_tile_once, 2, false)
{
    if (iteration == 1)
        ck_assert_int_eq(setenv("JETCL_THREADS", "64", true), 0);
    open_fixture();
    watch("0", "1");
    cl_mem data;
    cl_kernel kernel = make_stirring(&data, 65536, 200);
    uint32_t launches = 0;
    for (; seen.trials == 0; launches++)
        launch(kernel, 65536, 256);
    ck_assert_int_ge(seen.optimized_codes, 2);
    expect_stirred(data, 65536, 200, launches);
}

TEST(without_tuning_a_hot_kernel_keeps_its_code)
{
    watch("0", "0");
    cl_mem data;
    cl_kernel kernel = make_stirring(&data, 65536, 200);
    for (int i = 0; i < 400; i++)
        launch(kernel, 65536, 256);
    ck_assert_int_eq(seen.optimized_codes + seen.trials, 1);
}

TEST_LOOP(every_tier_and_plan_gives_the_same_bits, 3)
{
    static const char *const options[] = {"", "-cl-mad-enable", "-cl-fast-relaxed-math"};
    static const char *const tiers[] = {"quick", "0", "mixed"};
    static float input[2048], first[2000];
    for (size_t i = 0; i < JET_COUNT(input); i++)
        input[i] = (float)(i * 7919 % 1000) / 1001;
    cl_mem in = make_buffer(sizeof input, input);
    for (size_t i = 0; i < JET_COUNT(tiers); i++) {
        ck_assert_int_eq(setenv("JETCL_TIERS", tiers[i], true), 0);
        cl_kernel kernel =
            build_kernel(SOURCE(kernel void k(global float *out, global const float *in, int r, float s) {
                             int g = get_global_id(0);
                             float sum = 0, all = 0;
                             for (int j = -r; j <= r; j++) {
                                 float weight = exp(-j * j / (2 * s * s)), term = weight * in[g + 16 + j];
                                 sum += term + 0.1f + 0.2f;
                                 all += weight / 3;
                             }
                             out[g] = sum / all + sum / (2 * r + 1) / sqrt(in[g] + 1);
                         }),
                         options[iteration]);
        cl_mem out = make_buffer(sizeof first, NULL);
        SET_ARGS(kernel, ARG(out), ARG(in), ARG(5), ARG(2.3F));
        launch(kernel, JET_COUNT(first), 0);
        if (i == 0)
            read_buffer(out, sizeof first, first);
        ck_assert(first[7] > 1);
        EXPECT_ELEMENTS(out, first, JET_COUNT(first));
    }
}

TEST(live_programs_share_mappings)
{
    enum {
        COUNT = 300
    };
    watch("quick", "0");
    for (int i = 0; i < COUNT; i++) {
        cl_kernel kernel = build_kernel(SOURCE(kernel void k(global float *x) { x[0] += 1.5F; }), "");
        static cl_mem data;
        data = data ?: make_buffer(sizeof(float), NULL);
        SET_ARGS(kernel, ARG(data));
        launch(kernel, 1, 1);
    }
    FILE *maps = fopen("/proc/self/maps", "re");
    int executable = 0;
    for (char line[512]; fgets(line, sizeof line, maps);)
        executable += strstr(line, " r-xp ") != NULL;
    fclose(maps);
    ck_assert_int_lt(executable, COUNT / 3);
}

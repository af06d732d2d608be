/* JETCL_TIME_LIMIT. No test here depends on how soon something happens. */
#include "graphs/common.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void open_with_limit(const char *seconds)
{
    ck_assert_int_eq(setenv("JETCL_TIME_LIMIT", seconds, true), 0);
    ck_assert_int_ge(dup2(open("errors", O_WRONLY | O_CREAT | O_TRUNC, 0600), STDERR_FILENO), 0);
    open_fixture();
}

static char *read_errors(void)
{
    char *text = allocate(4096);
    ck_assert_int_ge(read(open("errors", O_RDONLY), text, 4095), 0);
    return text;
}

#define MESSAGE "kernel 'k' was stopped, as it ran for longer than JETCL_TIME_LIMIT allows (0.05 s)\n"
#define TEN(text) text text text text text text text text text text
#define KERNEL(...) "kernel void k(global uint *x) { size_t id = get_global_id(0);" #__VA_ARGS__ "}"

/* The buffer starts as zeros. */
static const struct {
    const char *source;
    size_t global_size, local_size;
    const char *options;
} endless[] =
    {
        // clang-format off
    {KERNEL(for (;;);), 1, 1, ""},
    {KERNEL(for (;;);), 1024, 64, "-g"},
    {KERNEL(while (x[id] == 0) x[id] *= 3;), 1024, 0, "-cl-opt-disable"},
    /* One work-item among many, in a vector. */
    {KERNEL(uint v = x[id]; for (uint n = id == 777 ? 1 : 2; n != 8; n += 2) v = v * 3 + n; x[id] = v;), 1024, 64, ""},
    {KERNEL(local uint s[64]; do {
         s[id % 64] = x[id];
         barrier(CLK_LOCAL_MEM_FENCE);
     } while (s[0] == 0);), 1024, 64, ""},
    {KERNEL(while (atomic_cmpxchg(x, 0, 1) != 0);), 1024, 64, ""},
    {KERNEL(uint v = 0; if (x[id]) goto b; a: v += x[v & 7]; b: v ^= x[id]; if (v == 0) goto a; x[0] = v;), 64, 8, ""},
    /* No loop, and too many work-items. */
    {KERNEL(x[id % 1024] = id;), (size_t)1 << 50, 1, ""},
    {KERNEL(x[id % 1024] = get_group_id(0);), (size_t)1 << 50, 1, ""},
    /* Functions that stay out of line. Their result would be a wild index. */
    {"__attribute__((noinline)) ulong inner(global uint *x, uint v) {"
     "    do {" TEN(TEN("v = (v ^ x[v & 1023]) * 5 >> 1;")) "} while (v == 0);"
     "    return v; }"
     "__attribute__((noinline)) ulong outer(global uint *x, uint v) {" TEN(TEN("v = (v ^ x[v & 1023]) * 7 >> 1;"))
     "    return inner(x, v) + inner(x + 1, v); }"
     KERNEL(x[outer(x, x[id]) << 20] = 1; x[outer(x, x[1]) << 20] = 1;), 64, 16, ""},
        // clang-format on
};

static cl_kernel build_endless(int index)
{
    cl_kernel kernel = make_kernel(build_program(endless[index].source, endless[index].options), "k");
    SET_ARGS(kernel, ARG(make_buffer(1025 * sizeof(cl_uint), NULL)));
    return kernel;
}

static void expect_stop(cl_kernel kernel, int index)
{
    cl_event event;
    EXPECT_OK(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, &endless[index].global_size,
                                     endless[index].local_size ? &endless[index].local_size : NULL, 0, NULL,
                                     &event));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, clFinish(fixture.queue));
    ck_assert_int_eq(QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS),
                     CL_OUT_OF_RESOURCES);
    EXPECT_CONTAINS(take_messages(), MESSAGE);
}

DEFINE_TEST(an_endless_kernel_is_stopped_and_named_once, JET_COUNT(endless), false)
{
    open_with_limit("0.05");
    expect_stop(build_endless(iteration), iteration);
    ck_assert_str_eq(read_errors(), "jetcl: " MESSAGE);

    cl_uint *ones = allocate(1 << 20);
    cl_mem buffer = make_buffer(1 << 20, NULL);
    EXPECT_OK(clEnqueueFillBuffer(fixture.queue, buffer, &(cl_uint){1}, sizeof(cl_uint), 0, 1 << 20, 0, NULL,
                                  NULL));
    read_buffer(buffer, 1 << 20, ones);
    ck_assert_uint_eq(ones[12345], 1);
}

TEST_BARE(checked_mode_stops_it_too_and_reports_no_fault)
{
    ck_assert_int_eq(setenv("JETCL_CHECK", "1", true), 0);
    open_with_limit("0.05");
    expect_stop(build_endless(3), 3);
    ck_assert_str_eq(read_errors(), "jetcl: " MESSAGE);
}

TEST_BARE(each_submission_of_a_graph_is_stopped)
{
    open_with_limit("0.05");
    cl_kernel kernel = build_endless(0);
    for (size_t size = 1; size <= 4096; size *= 4096) {
        cl_command_buffer_khr graph = make_command_buffer(fixture.queue, 0);
        record_launch(graph, kernel, size);
        record_launch(graph, kernel, size);
        finalize(graph);
        for (int round = 0; round < 2; round++) {
            submit(graph, NULL, NULL);
            EXPECT_ERROR(CL_OUT_OF_RESOURCES, clFinish(fixture.queue));
        }
    }
    ck_assert_str_eq(read_errors(), "jetcl: " MESSAGE "jetcl: " MESSAGE "jetcl: " MESSAGE "jetcl: " MESSAGE);
}

TEST_BARE(code_from_the_cache_and_a_forked_child_keep_to_the_limit)
{
    pid_t child = fork();
    if (child == 0) {
        open_fixture();
        EXPECT_OK(clEnqueueNDRangeKernel(fixture.queue, build_endless(0), 1, NULL, SIZES(1), SIZES(1), 0,
                                         NULL, NULL));
        _exit(0);
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);

    open_with_limit("0.05");
    cl_kernel kernel = build_endless(0);
    expect_stop(kernel, 0);
    child = fork();
    if (child == 0) {
        expect_stop(kernel, 0);
        _exit(0);
    }
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
}

static const char *const no_bother[] = {"1000", "0", "-1", "1e-9x", "nan", "1e400"};

DEFINE_TEST(other_kernels_give_their_results, JET_COUNT(no_bother), false)
{
    enum {
        COUNT = 100000,
    };
    open_with_limit(no_bother[iteration]);
    cl_kernel kernel =
        build_kernel(KERNEL(for (uint i = 0; i < id % 13; i++) x[id] = x[id] * 3 + get_group_id(0);), "");
    cl_mem x = make_buffer(COUNT * sizeof(cl_uint), NULL);
    SET_ARGS(kernel, ARG(x));
    launch(kernel, COUNT, 1);
    cl_uint *expected = allocate(COUNT * sizeof *expected);
    for (cl_uint id = 0; id < COUNT; id++)
        for (cl_uint i = 0; i < id % 13; i++)
            expected[id] = expected[id] * 3 + id;
    EXPECT_ELEMENTS(x, expected, COUNT);
    ck_assert_str_eq(read_errors(), "");
}

/* Past each limit of docs/reference/limits.md comes an error that names it, and the context stays usable. */
#include "common.h"

#include "support/arith.h"
#include "support/bytes.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MIB = 1 << 20
};

/* From here on, an error that takes much time or memory is the wrong error. */
static void cap_compiler(rlim_t seconds, rlim_t mib)
{
    struct rlimit own;
    ck_assert_int_eq(getrlimit(RLIMIT_CPU, &own), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, own.rlim_max}), 0);
    pid_t compiler = start_compiler();
    ck_assert_int_eq(setrlimit(RLIMIT_CPU, &own), 0);
    ck_assert_int_eq(prlimit(compiler, RLIMIT_DATA, &(struct rlimit){mib * MIB, mib * MIB}, NULL), 0);
}

static void expect_limit(const char *source, const char *limit)
{
    EXPECT_CONTAINS(expect_build_error(CL_BUILD_PROGRAM_FAILURE, source, ""), limit);
    ck_assert_int_eq(result_of(STORING("7"), ""), 7);
}

/* The source is `start`, then `count` times `repeated`, then `end`. */
static const struct {
    const char *start;
    char repeated;
    size_t count;
    const char *end;
    const char *limit;
} sources[] = {
    {"", ' ', 64 << 20, "\n", "the source is larger than the limit of 64 MiB"},
    {"#include \"large.h\"", 0, 0, "", "this file is larger than the limit of 64 MiB"},
    {"#include \"endless.h\"", 0, 0, "", "#include nested too deeply"},
    {"constant int x = ", '(', 3000, "", "exceeded maximum of 2048"},
    {"void f(void) ", '{', 3000, "", "exceeded maximum of 2048"},
    {"constant int x = ", '!', 2000000, "1;", "nested too deeply for its limit of 256 MiB of stack"},
    {"constant char x[(64 << 20) + 1] = {1};", 0, 0, "", "variable 'x' is larger than the limit of 64 MiB"},
    {"constant char x[1L << 50] = {1};", 0, 0, "", "variable 'x' is larger than the limit of 64 MiB"},
    {"typedef constant char big[60 << 20]; big a = {1}, b = {1}, c = {1}, d = {1}, e = {1};", 0, 0, "",
     "the variables are larger than the limit of 256 MiB"},
    {"struct s { char x[1 << 20]; }; kernel void k(struct s a, int b) {}", 0, 0, "",
     "arguments of kernel 'k' are larger than the limit of 1 MiB"},
};

TEST_LOOP(refuses_a_source, JET_COUNT(sources))
{
    cap_compiler(20, 1024);
    write_file("endless.h", "#include \"endless.h\"\n");
    write_file("large.h", "");
    ck_assert_int_eq(truncate("large.h", 1L << 36), 0);

    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "%s", sources[iteration].start);
    size_t count = sources[iteration].count;
    memset(jet_bytes_extend(&source, count), sources[iteration].repeated, count);
    jet_bytes_printf(&source, "%s", sources[iteration].end);
    expect_limit(source.data, sources[iteration].limit);
    jet_bytes_free(&source);
}

/* Expands to 2^40 copies of the text. */
static const char *macro_bomb(const char *text)
{
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "#define M0 %s\n", text);
    for (int i = 0; i < 40; i++)
        jet_bytes_printf(&source, "#define M%d M%d M%d\n", i + 1, i, i);
    jet_bytes_printf(&source, "void f(int x) { M40 }\n");
    return source.data;
}

TEST(ends_a_build_that_takes_too_long)
{
    cap_compiler(1, 4096);
    expect_limit(macro_bomb("x += x * x;"), "its limit of 1 s of CPU time");
}

TEST(ends_a_build_that_takes_too_much_memory)
{
    cap_compiler(20, 320);
    expect_limit(macro_bomb("x += x * x;"), "out of memory; its limit is 320 MiB");
}

static rlim_t limit_of(pid_t process, int resource)
{
    struct rlimit limit;
    ck_assert_int_eq(prlimit(process, resource, NULL, &limit), 0);
    return limit.rlim_cur;
}

TEST(limits_the_compiler_of_a_host_that_has_no_limits)
{
    pid_t compiler = start_compiler();
    ck_assert_uint_le(limit_of(compiler, RLIMIT_CPU), 300 + 2);
    ck_assert_uint_le(limit_of(compiler, RLIMIT_DATA), (rlim_t)8192 * MIB);
}

static const char array_kernel[] = SOURCE(kernel ATTRIBUTE void k(global int *out) {
    SPACE char a[SIZE];
    a[*out] = 5;
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = a[out[1]];
});

static const struct {
    const char *options;
    const char *limit;
} launches[] = {
    {"-DATTRIBUTE= -DSPACE=private -DSIZE=(64<<20)+1", "per work-item, above the limit of 64 MiB"},
    {"-DATTRIBUTE= -DSPACE=private -DSIZE=1L<<59", "per work-item, above the limit of 64 MiB"},
    {"-DATTRIBUTE=__attribute__((reqd_work_group_size(1024,1,1))) -DSPACE=private -DSIZE=2<<20",
     "per work-group, above the limit of 1024 MiB"},
    {"-DATTRIBUTE= -DSPACE=local -DSIZE=(4<<20)+1", "above the device's limit of 4194304"},
    {"-DATTRIBUTE= -DSPACE=local -DSIZE=1L<<59", "above the device's limit of 4194304"},
};

TEST_LOOP(refuses_a_launch, JET_COUNT(launches))
{
    cap_compiler(20, 1024);
    cl_kernel kernel = build_kernel(array_kernel, launches[iteration].options);
    SET_ARGS(kernel, ARG(make_buffer(2 * sizeof(int), NULL)));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES,
                 clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(1024), NULL, 0, NULL, NULL));
    EXPECT_CONTAINS(take_messages(), launches[iteration].limit);
    ck_assert_int_eq(result_of(STORING("7"), ""), 7);
}

TEST(refuses_calls_that_nest_too_deeply)
{
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "void f0(global int *out) { *out = 1; }\n");
    for (int depth = 1; depth <= 10000; depth++)
        jet_bytes_printf(&source, "void f%d(global int *out) { f%d(out); }\n", depth, depth - 1);
    jet_bytes_printf(&source, "kernel void k(global int *out) { f10000(out); }");
    cl_kernel kernel = build_kernel(jet_bytes_text(&source), "");
    SET_ARGS(kernel, ARG(make_buffer(sizeof(int), NULL)));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, clEnqueueTask(fixture.queue, kernel, 0, NULL, NULL));
    EXPECT_CONTAINS(take_messages(), "nested deeper than the limit of 10000");
}

TEST_LOOP(runs_with_the_largest_array, 2)
{
    const char *options[] = {"-DATTRIBUTE= -DSPACE=private -DSIZE=64<<20",
                             "-DATTRIBUTE= -DSPACE=local -DSIZE=4<<20"};
    const int last[] = {64 * MIB - 1, 4 * MIB - 1};
    cl_kernel kernel = build_kernel(array_kernel, options[iteration]);
    cl_mem out = make_buffer(2 * sizeof(int), (int[]){last[iteration], last[iteration]});
    SET_ARGS(kernel, ARG(out));
    launch(kernel, 1, 1);
    EXPECT_BUFFER(out, int, 5);
}

TEST(holds_the_largest_variable_that_the_device_reports)
{
    size_t most = QUERY(size_t, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE);
    const char *source = "global volatile char x[SIZE];" STORING("(x[SIZE - 1] = 3, x[SIZE - 1] + x[0])");
    struct jet_bytes fitting = {0}, too_large = {0};
    jet_bytes_printf(&fitting, "-cl-std=CL3.0 -DSIZE=%zu", most);
    jet_bytes_printf(&too_large, "-cl-std=CL3.0 -DSIZE=%zu", most + 1);
    ck_assert_int_eq(result_of(source, fitting.data), 3);
    EXPECT_CONTAINS(expect_build_error(CL_BUILD_PROGRAM_FAILURE, source, too_large.data), "limit of 64 MiB");
}

TEST(names_the_limit_on_a_buffer)
{
    cl_ulong most = QUERY(cl_ulong, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, clCreateBuffer, fixture.context, 0, most + 1, NULL);
    struct jet_bytes limit = {0};
    jet_bytes_printf(&limit, "%zu", (size_t)most);
    EXPECT_CONTAINS(take_messages(), limit.data);
}

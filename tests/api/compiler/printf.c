/* OpenCL C's printf. */
#include "common.h"

#include "support/arith.h"
#include "support/bytes.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* What the kernel has written to the standard output by the time it completes. */
static char *output_of(const char *source, size_t work_items, cl_mem out)
{
    cl_kernel kernel = build_kernel(source, "-w");
    SET_ARGS(kernel, ARG(out));
    int capture = memfd_create("output", 0);
    fflush(stdout);
    ck_assert_int_eq(dup2(capture, STDOUT_FILENO), STDOUT_FILENO);
    launch(kernel, work_items, 0);

    off_t size = lseek(capture, 0, SEEK_END);
    char *output = allocate(size + 1);
    ck_assert_int_eq(pread(capture, output, size, 0), size);
    return output;
}

static const struct {
    const char *arguments;
    const char *output;
    int result;
} calls[] = {
    {"\"\"", "", 0},
    {"\"100%% %c|%-4s|%.2s\", 'x', \"ab\", \"cde\"", "100% x|ab  |cd", 0},
    {"\"%d %+05i %u %#o %#X\", -1, 42, -1, 8, 255", "-1 +0042 4294967295 010 0XFF", 0},
    {"\"%hhd %hhu %hd %hx\", 255, -1, 65535, -1", "-1 255 -1 ffff", 0},
    {"\"%ld %lu\", LONG_MIN, ULONG_MAX", "-9223372036854775808 18446744073709551615", 0},
    {"\"%f %.1e %G %a %.17g\", 0.5f, 1250.0f, 1e-10f, 1.5f, 0.1",
     "0.500000 1.2e+03 1E-10 0x1.8p+0 0.10000000000000001", 0},
    {"\"%f %F %5e\", INFINITY, -INFINITY, NAN", "inf -INF   nan", 0},
    {"\"%v3hhd %d\", (char3)(-1, 2, 3), 4", "-1,2,3 4", 0},
    {"\"%#v4hhx %v2hu %v2hld\", (uchar4)(1, 2, 3, 255), (ushort2)(65535), (int2)(-7)",
     "0x1,0x2,0x3,0xff 65535,65535 -7,-7", 0},
    {"\"%4.1v3hlf|%v3lg|%v2ld\", (float3)(1, 2, 3), (double3)(0.5), (long2)(1L << 40)",
     " 1.0, 2.0, 3.0|0.5,0.5,0.5|1099511627776,1099511627776", 0},
    {"\"%g %.4v2hf\", 0.1h, (half2)(HALF_MAX, -0.25h)", "0.0999756 65504.0000,-0.2500", 0},
    {"\"%v16hlx\", (uint16)(10)", "a,a,a,a,a,a,a,a,a,a,a,a,a,a,a,a", 0},
    {"\"%p\", (global void *)0x1230", "0x1230", 0},
    {"\"%d\", 1, 2", "1", 0},
    {"\"%d %d\", 1", "1 %d", -1},
    {"\"%s %d\", 1, 2", "%s 2", -1},
    {"\"%f %v4hld\", 1, (int2)(1)", "%f %v4hld", -1},
    {"\"%n %\", out", "%n %", -1},
    {"\"%99999999999d\", 1", "%99999999999d", -1},
};

TEST_LOOP(formats, JET_COUNT(calls))
{
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" STORING("printf(%s)"),
                     calls[iteration].arguments);
    cl_mem out = make_buffer(sizeof(int), &(int){5});
    char *output = output_of(source.data, 1, out);
    ck_assert_str_eq(output, calls[iteration].output);
    EXPECT_BUFFER(out, int, calls[iteration].result);
    jet_bytes_free(&source);
}

TEST(cuts_a_call_at_the_size_that_the_device_reports)
{
    size_t limit = QUERY(size_t, clGetDeviceInfo, fixture.device, CL_DEVICE_PRINTF_BUFFER_SIZE);
    cl_mem out = make_buffer(sizeof(int), NULL);
    char *output = output_of(STORING("printf(\"%0999999v16hld%d\", (int16)(0), 1)"), 1, out);
    ck_assert_uint_eq(strspn(output, "0,"), limit);
    ck_assert_str_eq(output + limit, "\n[cut at printf's limit of 1048576 bytes]\n");
    EXPECT_BUFFER(out, int, -1);
}

TEST(prints_whole_lines_for_active_work_items_only)
{
    const char *source = SOURCE(
        void show(int i) { printf("<%d %s %v2hld>\n", i, i % 2 ? "odd" : "even", (int2)(i, -i)); }

        kernel void k(global int *out) {
            if (get_global_id(0) % 3 == 0)
                show(get_global_id(0));
            else if (get_global_id(0) < 100)
                printf("<same>\n");
        });
    char *output = output_of(source, 1000, make_buffer(sizeof(int), NULL));

    size_t size = 66 * strlen("<same>\n");
    for (int i = 0; i < 1000; i += 3) {
        char line[64];
        size += snprintf(line, sizeof line, "<%d %s %d,%d>\n", i, i % 2 ? "odd" : "even", i, -i);
        EXPECT_CONTAINS(output, line);
    }
    ck_assert_uint_eq(strlen(output), size);
}

/* What a report says and where it goes, and what becomes of the command. */
#include "reports.h"

#include "support/bytes.h"

#include <CL/cl_ext.h>
#include <jetcl/cl_3_1.h>
#include <jetcl/command_buffer.h>

static const char shift[] = "kernel void shift(global int *out, global const int *in, int by)\n"
                            "{\n"
                            "\tint i = get_global_id(0);\n"
                            "\tout[i] = in[i + by] + 10;\n"
                            "}\n";

static const char shift_report[] = "<source>:4:11: error: read out of bounds in kernel 'shift'\n"
                                   "    4 | \tout[i] = in[i + by] + 10;\n"
                                   "      | \t         ^\n"
                                   "  work-item 3, local id 1 in group 1, reads 4 bytes at offset 16 of "
                                   "argument 'in', a buffer of 16 bytes\n";

/* Sets the arguments, and returns the output. */
static cl_mem prepare_shift(cl_kernel kernel, int by)
{
    cl_mem out = make_buffer(4 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(out), ARG(make_buffer(4 * sizeof(int), (int[]){1, 2, 3, 4})), ARG(by));
    return out;
}

static cl_int run_shift(cl_kernel kernel, int by)
{
    prepare_shift(kernel, by);
    return status_of_launch(kernel, 1, NULL, SIZES(4), SIZES(2));
}

static const char *report_of_shift(cl_program program)
{
    ck_assert_int_eq(run_shift(make_kernel(program, "shift"), 1), CL_OUT_OF_RESOURCES);
    return take_messages();
}

TEST(reports_to_the_callback_stderr_and_the_log)
{
    start_checking();
    setenv("JETCL_CHECK_LOG", "log.txt", 1);
    ck_assert_str_eq(report_of_shift(build_program(shift, "")), shift_report);
    fflush(stderr);
    ck_assert_str_eq(read_text(STDERR_FILE), shift_report);
    ck_assert_str_eq(read_text("log.txt"), shift_report);
}

TEST(a_faulty_read_gives_zero_and_the_rest_runs)
{
    start_checking();
    cl_kernel kernel = build_kernel(shift, "");
    cl_mem out = prepare_shift(kernel, 2);
    ck_assert_int_eq(status_of_launch(kernel, 1, NULL, SIZES(4), NULL), CL_OUT_OF_RESOURCES);
    EXPECT_OK(clFinish(fixture.queue));
    EXPECT_BUFFER(out, int, 13, 14, 10, 10);
}

TEST(a_command_that_waits_for_a_faulty_one_is_lost)
{
    start_checking();
    cl_kernel kernel = build_kernel(shift, "");
    prepare_shift(kernel, 2);
    cl_event faulty;
    EXPECT_OK(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(4), NULL, 0, NULL, &faulty));
    EXPECT_OK(clEnqueueTask(fixture.queue, kernel, 1, &faulty, NULL));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, clFinish(fixture.queue));
}

TEST(reports_a_place_once_and_fails_each_faulty_command)
{
    start_checking();
    cl_program program = build_program(shift, "");
    ck_assert_int_eq(count_reports(report_of_shift(program)), 1);
    cl_kernel kernel = make_kernel(program, "shift");
    ck_assert_int_eq(run_shift(kernel, 0), CL_COMPLETE);
    ck_assert_int_eq(run_shift(kernel, -1), CL_OUT_OF_RESOURCES);
    /* An offset takes another variant. */
    prepare_shift(kernel, 1);
    ck_assert_int_eq(status_of_launch(kernel, 1, SIZES(1), SIZES(3), NULL), CL_OUT_OF_RESOURCES);
    ck_assert_str_eq(take_messages(), "");
}

TEST(reports_each_place)
{
    start_checking();
    cl_kernel kernel = build_kernel("kernel void k(global int *a) {\n a[1] = 1;\n a[2] = a[3];\n}", "");
    SET_ARGS(kernel, ARG(make_buffer(4, NULL)));
    ck_assert_int_eq(status_of_launch(kernel, 1, NULL, SIZES(1 << 20), NULL), CL_OUT_OF_RESOURCES);
    ck_assert_int_eq(count_reports(take_messages()), 3);
}

TEST(checks_only_when_asked_whatever_the_cache_holds)
{
    static const char *const settings[] = {"", "1", "0", "1"};
    start_checking();
    for (int i = 0; i < 4; i++) {
        setenv("JETCL_CHECK", settings[i], 1);
        cl_kernel kernel = build_kernel(shift, "");
        cl_mem whole = make_buffer(256, NULL);
        cl_mem part =
            CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 16});
        SET_ARGS(kernel, ARG(make_buffer(16, NULL)), ARG(part), ARG(1));
        ck_assert_int_eq(status_of_launch(kernel, 1, NULL, SIZES(4), NULL), i % 2 ? CL_OUT_OF_RESOURCES : 0);
        ck_assert_int_eq(strstr(take_messages(), "<source>:4:11: error") != NULL, i % 2);
    }
}

TEST_LOOP(a_binary_has_lines_if_it_was_built_with_them, 2)
{
    cl_program original = build_program(shift, iteration ? "-gembed-source" : "");
    size_t size = QUERY(size_t, clGetProgramInfo, original, CL_PROGRAM_BINARY_SIZES);
    const unsigned char *binary = allocate(size);
    EXPECT_OK(clGetProgramInfo(original, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));

    start_checking();
    cl_program program =
        CREATE(clCreateProgramWithBinary, fixture.context, 1, &fixture.device, &size, &binary, NULL);
    EXPECT_OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    ck_assert_str_eq(report_of_shift(program),
                     iteration
                         ? shift_report
                         : "<program without lines>: error: read out of bounds in kernel 'shift'\n"
                           "  work-item 3, local id 1 in group 1, reads 4 bytes at offset 16 of argument "
                           "'in', a buffer of 16 bytes\n");
}

TEST(quotes_included_files_and_linked_programs)
{
    start_checking();
    write_file("get.h", "\nint get(global const int *p, int i) { return p[i]; }\n");
    cl_program parts[] = {
        make_program("#include \"get.h\"\n"),
        make_program(SOURCE(int get(global const int *, int);
                            kernel void shift(global int *out, global const int *in, int by) {
                                out[get_global_id(0)] = get(in, get_global_id(0) + by);
                            }))
    };
    for (int i = 0; i < 2; i++)
        EXPECT_OK(clCompileProgram(parts[i], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    const char *report =
        report_of_shift(CREATE(clLinkProgram, fixture.context, 0, NULL, "", 2, parts, NULL, NULL));
    EXPECT_CONTAINS(report, "get.h:2:46: error: read out of bounds in kernel 'shift'\n"
                            "    2 | int get(global const int *p, int i) { return p[i]; }\n");
}

TEST(quotes_no_line_that_has_been_renumbered)
{
    start_checking();
    char source[256];
    snprintf(source, sizeof source, "#line 0\n\n\n%s", shift);
    EXPECT_CONTAINS(report_of_shift(build_program(source, "")),
                    "<source>:5:11: error: read out of bounds in kernel 'shift'\n  work-item");
}

TEST(quotes_a_long_line_around_the_column)
{
    start_checking();
    char source[1024];
    snprintf(source, sizeof source, "%300s%s%300s", "",
             "kernel void shift(global int *out, global int *in, int by) { out[get_global_id(0) + by] = 1; }",
             "");
    const char *report = report_of_shift(build_program(source, ""));
    const char *quoted = strstr(report, "    1 | ");
    const char *below = strstr(report, "      | ");
    EXPECT_CONTAINS(report, "<source>:1:389: error");
    ck_assert_int_eq(quoted[strchr(below, '^') - below], '=');
    ck_assert_int_lt(below - quoted, 140);
}

static const char corner[] = SOURCE(kernel void corner(global int *out, int fault) {
    local int tile[3][5];
    int x = get_local_id(0), y = get_local_id(1);
    bool is_last = get_global_id(0) == 107 && get_global_id(1) == 204;
    tile[y][x - (is_last && fault == 1)] = x + sub_group_any(WANTS_LANES && x < 0);
    if (is_last && fault == 2)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[is_last && fault == 3 ? 1 : 0] = tile[0][0];
});

/* With sub-group functions, such groups run as one row. */
TEST_LOOP(gives_ids_in_a_short_group_with_an_offset, 2)
{
    static const char *const parts[] = {"", "work-item (106, 204), local id (1, 1) in group (1, 1), writes ",
                                        "waits here, as 5 of the group's 6 do\n  work-item (107, 204), local "
                                        "id (2, 1) in group (1, 1), has returned",
                                        "work-item (107, 204), local id (2, 1) in group (1, 1), writes 4 "
                                        "bytes at offset 4 of argument 'out'"};
    start_checking();
    cl_kernel kernel = build_kernel(corner, iteration ? "-cl-std=CL3.0 -DWANTS_LANES=1"
                                                      : "-cl-std=CL3.0 -DWANTS_LANES=0 -Dsub_group_any=");
    for (int fault = 0; fault < 4; fault++) {
        SET_ARGS(kernel, ARG(make_buffer(4, NULL)), ARG(fault));
        cl_int status = status_of_launch(kernel, 2, SIZES(100, 200), SIZES(8, 5), SIZES(5, 3));
        const char *report = take_messages();
        ck_assert_int_eq(status, fault ? CL_OUT_OF_RESOURCES : CL_COMPLETE);
        ck_assert_int_eq(count_reports(report), fault > 0);
        EXPECT_CONTAINS(report, parts[fault]);
    }
}

TEST(knows_every_kind_of_allocation)
{
    start_checking();
    void *unified = CREATE(EXTENSION(clSharedMemAllocINTEL), fixture.context, fixture.device, NULL, 12, 0);
    const cl_mem_properties with_address[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
    cl_mem buffer = CREATE(clCreateBufferWithProperties, fixture.context, with_address, 0, 12, NULL);
    cl_mem_device_address_ext address =
        QUERY(cl_mem_device_address_ext, clGetMemObjectInfo, buffer, CL_MEM_DEVICE_ADDRESS_EXT);
    void *read_only = clSVMAlloc(fixture.context, CL_MEM_READ_ONLY, 16, 0);

    for (int kind = 0; kind < 3; kind++) {
        cl_kernel kernel = build_kernel(shift, "");
        prepare_shift(kernel, 0);
        EXPECT_OK(kind == 0   ? EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, unified)
                  : kind == 1 ? EXTENSION(clSetKernelArgDevicePointerEXT)(kernel, 0, address)
                              : clSetKernelArgSVMPointer(kernel, 0, read_only));
        ck_assert_int_eq(status_of_launch(kernel, 1, NULL, SIZES(4), NULL), CL_OUT_OF_RESOURCES);
        EXPECT_CONTAINS(take_messages(), kind < 2 ? "offset 12 of argument 'out', an allocation of 12 bytes"
                                                  : "write to read-only memory");
    }
}

TEST(fails_each_replay_of_a_command_buffer)
{
    start_checking();
    cl_kernel kernel = build_kernel(shift, "");
    prepare_shift(kernel, 1);
    cl_command_buffer_khr graph = CREATE(EXTENSION(clCreateCommandBufferKHR), 1, &fixture.queue, NULL);
    EXPECT_OK(EXTENSION(clCommandNDRangeKernelKHR)(graph, NULL, NULL, kernel, 1, NULL, SIZES(4), SIZES(2), 0,
                                                   NULL, NULL, NULL));
    EXPECT_OK(EXTENSION(clFinalizeCommandBufferKHR)(graph));
    for (int i = 0; i < 2; i++) {
        cl_event event;
        EXPECT_OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, graph, 0, NULL, &event));
        EXPECT_ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &event));
    }
    ck_assert_str_eq(take_messages(), shift_report);
}

/* So many regions are compiled as functions of their own. */
TEST(checks_a_kernel_with_many_barriers)
{
    start_checking();
    setenv("JETCL_WIDTH", "1", 1);
    cl_kernel kernel =
        build_kernel("#define FIVE(x) x x x x x\n"
                     "kernel void k(local int *s, int n) {\n"
                     "    FIVE(FIVE(barrier(CLK_LOCAL_MEM_FENCE); barrier(CLK_LOCAL_MEM_FENCE);))\n"
                     "    s[get_local_id(0) % n] = get_local_id(0);\n"
                     "    if (get_local_id(0) < n) barrier(CLK_LOCAL_MEM_FENCE);\n"
                     "}\n",
                     "");
    for (int n = 8; n >= 7; n--) {
        SET_ARGS(kernel, LOCAL(8 * sizeof(int)), ARG(n));
        ck_assert_int_eq(status_of_launch(kernel, 1, NULL, SIZES(64), SIZES(8)),
                         n < 8 ? CL_OUT_OF_RESOURCES : 0);
    }
    const char *reports = take_messages();
    EXPECT_CONTAINS(reports, "<source>:4:28: error: race");
    EXPECT_CONTAINS(reports, "<source>:5:30: error: barrier");
}

TEST(finds_the_one_fault_among_very_many_checks)
{
    enum {
        WORDS = 700
    };
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "kernel void k(global int *p) {");
    for (int i = 0; i < WORDS; i++)
        jet_bytes_printf(&source, "p[%d] = p[%d] + 1;\n", i + 1, i);
    jet_bytes_printf(&source, "}");
    int expected[WORDS];
    for (int i = 0; i < WORDS; i++)
        expected[i] = i;

    start_checking();
    cl_kernel kernel = build_kernel(jet_bytes_text(&source), "");
    jet_bytes_free(&source);
    cl_mem words = make_buffer(sizeof expected, (int[WORDS]){0});
    SET_ARGS(kernel, ARG(words));
    ck_assert_int_eq(status_of_launch(kernel, 1, NULL, SIZES(1), NULL), CL_OUT_OF_RESOURCES);
    const char *messages = take_messages();
    ck_assert_int_eq(count_reports(messages), 1);
    ck_assert_ptr_nonnull(strstr(messages, "<source>:700:"));
    EXPECT_ELEMENTS(words, expected, WORDS);
}

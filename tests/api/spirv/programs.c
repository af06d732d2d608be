/* Creating, querying, specializing and linking programs from SPIR-V. */
#include "common.h"

#include "support/arith.h"

#include <CL/cl_ext.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TEST(a_newline_in_a_kernels_name_stays_on_its_line_of_the_perf_map)
{
    char path[32], map[256] = "";
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    unlink(path);
    ck_assert_int_eq(setenv("JETCL_PERF", "1", true), 0);
    struct jet_bytes module =
        assemble(CAPABILITIES MEMORY_MODEL
                 "OpEntryPoint Kernel %k \"two\nlines\"\n"
                 "%void = OpTypeVoid\n %signature = OpTypeFunction %void\n"
                 "%k = OpFunction %void None %signature\n %entry = OpLabel\n OpReturn\n OpFunctionEnd\n",
                 "1.0");
    launch(make_kernel(build(make_il_program(module), ""), "two\nlines"), 1, 1);
    ck_assert_int_gt(read(open(path, O_RDONLY), map, sizeof map - 1), 0);
    unlink(path);
    EXPECT_CONTAINS(map, " two\\x0alines\n");
}

TEST(builds_each_version_that_it_reports)
{
    cl_name_version versions[8];
    size_t size;
    EXPECT_OK(clGetDeviceInfo(fixture.device, CL_DEVICE_ILS_WITH_VERSION, sizeof versions, versions, &size));
    ck_assert_uint_ge(size / sizeof *versions, 4);
    for (size_t i = 0; i < size / sizeof *versions; i++) {
        char version[] = {'1', '.', (char)('0' + CL_VERSION_MINOR(versions[i].version)), '\0'};
        ck_assert_uint_eq(stored_by(build(make_il_program(assemble(STORING_SEVEN, version)), "")), 7);
    }
}

TEST(gives_back_the_module_and_a_binary)
{
    struct jet_bytes module = assemble(STORING_SEVEN, "1.0");
    clCreateProgramWithILKHR_fn create =
        (clCreateProgramWithILKHR_fn)clGetExtensionFunctionAddressForPlatform(fixture.platform,
                                                                              "clCreateProgramWithILKHR");
    cl_program program = build(CREATE(create, fixture.context, module.data, module.size), "-DUNUSED");
    ck_assert_mem_eq(QUERY_STRING(clGetProgramInfo, program, CL_PROGRAM_IL), module.data, module.size);
    ck_assert_str_eq(QUERY_STRING(clGetProgramInfo, program, CL_PROGRAM_SOURCE), "");

    size_t size = QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const unsigned char *binary = allocate(size);
    EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    cl_program copy =
        CREATE(clCreateProgramWithBinary, fixture.context, 1, &fixture.device, &size, &binary, NULL);
    ck_assert_uint_eq(stored_by(build(copy, "")), 7);
}

static void expect_refusal(struct jet_bytes module, const char *reason)
{
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateProgramWithIL, fixture.context, module.data, module.size);
    EXPECT_CONTAINS(take_messages(), reason);
}

TEST(refuses_bad_modules_with_a_reason)
{
    struct jet_bytes good = assemble(STORING_SEVEN, "1.0");
    expect_refusal((struct jet_bytes){0}, "NULL or empty");
    expect_refusal((struct jet_bytes){.data = good.data + 4, .size = good.size - 4}, "header");
    expect_refusal((struct jet_bytes){.data = good.data, .size = good.size - 1}, "multiple of 4");
    expect_refusal((struct jet_bytes){.data = good.data, .size = good.size - 12}, "cut short");
    expect_refusal((struct jet_bytes){.data = good.data, .size = good.size - 4}, "OpFunctionEnd");
    struct jet_bytes future = assemble(STORING_SEVEN, "1.0");
    future.data[5] = 7; /* the minor version */
    expect_refusal(future, "SPIR-V 1.7");
    expect_refusal(assemble(CAPABILITIES "OpMemoryModel Physical32 OpenCL", "1.0"), "Physical64");
    expect_refusal(assemble(STORING_MODULE("", "", "", "%result = OpIAdd %uint %out %out"), "1.0"), "IAdd");
}

static const char with_constants[] = STORING_MODULE(
    "OpCapability Int64\n OpCapability Int8",
    "OpDecorate %byte SpecId 1\n OpDecorate %long SpecId 2\n OpDecorate %flag SpecId 3\n"
    "OpDecorate %twin SpecId 1",
    "%uchar = OpTypeInt 8 0\n %ulong = OpTypeInt 64 0\n %bool = OpTypeBool\n %32 = OpConstant %ulong 32\n"
    "%byte = OpSpecConstant %uchar 1\n %twin = OpSpecConstant %uchar 2\n"
    "%long = OpSpecConstant %ulong 0x1000000000\n %flag = OpSpecConstantTrue %bool\n"
    "%bytes = OpSpecConstantOp %uchar IAdd %byte %twin",
    "%high = OpShiftRightLogical %ulong %long %32\n %a = OpUConvert %uint %high\n"
    "%b = OpUConvert %uint %bytes\n %sum = OpIAdd %uint %a %b\n %result = OpSelect %uint %flag %sum %b");

TEST(specializes_constants_for_each_later_build)
{
    struct jet_bytes module = assemble(with_constants, "1.1");
    cl_program program = make_il_program(module);
    ck_assert_uint_eq(stored_by(build(program, "")), 16 + 3);
    EXPECT_OK(clSetProgramSpecializationConstant(program, 1, 1, &(cl_uchar){100}));
    EXPECT_OK(clSetProgramSpecializationConstant(program, 2, 8, &(cl_ulong){5000ULL << 32}));
    ck_assert_uint_eq(stored_by(build(program, "")), 5200);
    EXPECT_OK(clSetProgramSpecializationConstant(program, 3, 1, &(cl_uchar){0}));

    EXPECT_ERROR(CL_INVALID_SPEC_ID, clSetProgramSpecializationConstant(program, 4, 4, &(int){0}));
    EXPECT_ERROR(CL_INVALID_VALUE, clSetProgramSpecializationConstant(program, 1, 4, &(int){0}));
    EXPECT_ERROR(CL_INVALID_VALUE, clSetProgramSpecializationConstant(program, 3, 4, &(int){1}));
    EXPECT_ERROR(CL_INVALID_VALUE, clSetProgramSpecializationConstant(program, 1, 1, NULL));
    EXPECT_ERROR(CL_INVALID_PROGRAM, clSetProgramSpecializationConstant(make_program(""), 1, 1, ""));
    ck_assert_uint_eq(stored_by(build(program, "")), 200);
    ck_assert_mem_eq(QUERY_STRING(clGetProgramInfo, program, CL_PROGRAM_IL), module.data, module.size);
}

TEST(takes_its_group_size_from_a_constant)
{
    cl_program program = make_il_program(assemble(
        STORING_MODULE("", "OpExecutionModeId %k LocalSizeId %result %1 %1\n OpDecorate %result SpecId 0",
                       "%result = OpSpecConstant %uint 2\n %1 = OpConstant %uint 1", ""),
        "1.2"));
    EXPECT_OK(clSetProgramSpecializationConstant(program, 0, 4, &(cl_uint){24}));
    size_t size[3];
    EXPECT_OK(clGetKernelWorkGroupInfo(make_kernel(build(program, ""), "k"), NULL,
                                       CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof size, size, NULL));
    ck_assert_mem_eq(size, SIZES(24, 1, 1), sizeof size);
}

static cl_program compile(cl_program program)
{
    EXPECT_OK(clCompileProgram(program, 0, NULL, "-cl-std=CL2.0", 0, NULL, NULL, NULL, NULL));
    return program;
}

TEST(links_with_source_in_both_directions)
{
    const char *caller = SOURCE(extern global int shared; int add(int x, long y);
                                event_t start(local int *to, global int *from, sampler_t unused);
                                kernel void k(global int *out) {
                                    local int copy;
                                    event_t event = start(&copy, &shared, CLK_FILTER_NEAREST);
                                    wait_group_events(1, &event);
                                    *out = add(copy, 2L);
                                });
    const char *callee = SOURCE(
        global int shared = 40; int add(int x, long y) {
            return x + y;
        } event_t start(local int *to, global int *from, sampler_t unused) {
            return async_work_group_copy(to, from, 1, 0);
        });
    cl_program pairs[][2] = {
        {make_il_program(compile_to_spirv(callee, "-w")), make_program(caller)},
        {make_il_program(compile_to_spirv(caller, "-w")), make_program(callee)},
    };
    EXPECT_ERROR(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(pairs[1][0], 0, NULL, "", NULL, NULL));
    EXPECT_CONTAINS(build_log(pairs[1][0]), "undefined function 'start'");
    for (size_t i = 0; i < JET_COUNT(pairs); i++) {
        cl_program inputs[] = {compile(pairs[i][0]), compile(pairs[i][1])};
        ck_assert_uint_eq(
            stored_by(CREATE(clLinkProgram, fixture.context, 0, NULL, "", 2, inputs, NULL, NULL)), 42);
    }
}

static char *describe(cl_kernel kernel)
{
    struct jet_bytes text = {0};
    size_t size[3];
    EXPECT_OK(
        clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof size, size, NULL));
    jet_bytes_printf(
        &text, "%zu x %zu x %zu, %zu bytes", size[0], size[1], size[2],
        (size_t)QUERY(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE));
    for (cl_uint i = 0; i < QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS); i++)
        jet_bytes_printf(&text, "; %x %x %x %s %s",
                         QUERY(cl_uint, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                         QUERY(cl_uint, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER),
                         (int)QUERY(cl_ulong, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER),
                         QUERY_STRING(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME),
                         QUERY_STRING(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME));
    return text.data;
}

TEST(describes_a_kernel_as_source_does)
{
    const char *source = SOURCE(
        struct pair {
            char a;
            float4 b;
        };
        __attribute__((reqd_work_group_size(2, 3, 1), work_group_size_hint(2, 3, 1),
                       vec_type_hint(float4))) kernel void k(global float *restrict out,
                                                             volatile local int *shared,
                                                             constant float4 *table, struct pair pair,
                                                             uchar byte, read_only image2d_array_t layers,
                                                             write_only image3d_t volume, sampler_t sampler) {
            local float4 one;
            local float4 four[4];
            *out = four[byte].x + one.y;
        });
    cl_program program = build(make_il_program(compile_to_spirv(source, "-w")), "-cl-kernel-arg-info");
    ck_assert_str_eq(QUERY_STRING(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k");
    ck_assert_str_eq(describe(make_kernel(program, "k")),
                     describe(build_kernel(source, "-cl-std=CL2.0 -cl-kernel-arg-info")));
}

static cl_int launch_ragged(const char *options)
{
    cl_kernel kernel = make_kernel(build(make_il_program(assemble(STORING_SEVEN, "1.0")), options), "k");
    SET_ARGS(kernel, ARG(make_buffer(sizeof(int), NULL)));
    cl_int error = clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(3), SIZES(2), 0, NULL, NULL);
    EXPECT_OK(clFinish(fixture.queue));
    return error;
}

TEST(needs_uniform_groups_only_if_asked)
{
    EXPECT_OK(launch_ragged(""));
    EXPECT_ERROR(CL_INVALID_WORK_GROUP_SIZE, launch_ragged("-cl-uniform-work-group-size"));
}

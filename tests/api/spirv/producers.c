/* What the compilers of SYCL and HIP write: modules that the validator refuses, and kernels that cannot run.
 */
#include "common.h"

#include "support/arith.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SEVEN "%result = OpConstant %uint 7\n"

static const char *const working[] = {
    /* Hints that the validator knows only in part. */
    STORING_MODULE(
        "OpCapability MemoryAccessAliasingINTEL\n OpExtension \"SPV_INTEL_memory_access_aliasing\"",
        "%domain = OpAliasDomainDeclINTEL\n %scope = OpAliasScopeDeclINTEL %domain\n"
        "%scopes = OpAliasScopeListDeclINTEL %scope",
        SEVEN, "OpStore %out %result Aligned|NoAliasINTELMask 4 %scopes"),
    /* An extension and a capability that nothing knows, and nothing uses. */
    STORING_MODULE("OpCapability !9999\n OpExtension \"SPV_ACME_tomorrow\"", "", SEVEN, ""),
    /* A null as the index of a member. */
    STORING_MODULE(
        "", "",
        "%seven = OpConstant %uint 7\n %null = OpConstantNull %uint\n %box = OpTypeStruct %uint\n"
        "%to_box = OpTypePointer Function %box\n %to_uint = OpTypePointer Function %uint",
        "%v = OpVariable %to_box Function\n %m = OpInBoundsPtrAccessChain %to_uint %v %null %null\n"
        "OpStore %m %seven\n %result = OpLoad %uint %m"),
    /* A loop's hint that is not next to its branch. */
    STORING_MODULE("", "",
                   "%bool = OpTypeBool\n %0 = OpConstant %uint 0\n %1 = OpConstant %uint 1\n"
                   "%7 = OpConstant %uint 7",
                   "OpBranch %loop\n %loop = OpLabel\n %i = OpPhi %uint %0 %entry %result %loop\n"
                   "%result = OpIAdd %uint %i %1\n OpLoopMerge %done %loop DontUnroll\n"
                   "%more = OpULessThan %bool %result %7\n OpBranchConditional %more %loop %done\n"
                   "%done = OpLabel"),
    STORING_MODULE("OpCapability ExpectAssumeKHR\n OpExtension \"SPV_KHR_expect_assume\"", "",
                   "%bool = OpTypeBool\n %true = OpConstantTrue %bool\n %7 = OpConstant %uint 7\n"
                   "%1 = OpConstant %uint 1",
                   "OpAssumeTrueKHR %true\n %result = OpExpectKHR %uint %7 %1"),
};

TEST_LOOP(takes_what_works_whatever_the_validator_says, JET_COUNT(working))
{
    cl_program program = build(make_il_program(assemble(working[iteration], "1.2")), "");
    ck_assert_uint_eq(stored_by(program), 7);
    ck_assert_str_eq(build_log(program), "");
    ck_assert_str_eq(take_messages(), "");
}

static const struct {
    const char *text;
    const char *reason;
} damaged[] = {
    {STORING_MODULE("", "", "", ""), "has not been defined"},
    {STORING_MODULE("", "", SEVEN SEVEN, ""), "defined twice"},
    {STORING_MODULE("", "", SEVEN, "%next = OpLabel"), "does not end in a branch"},
    {STORING_MODULE("", "", SEVEN, "OpBranch %nowhere\n %next = OpLabel"), "not been defined"},
    {STORING_MODULE("", "", SEVEN, "!0x0001ffff"), "opcode"},
    /* The translator takes these, or never ends. */
    {STORING_MODULE("", "OpEntryPoint Kernel %absent \"absent\"", SEVEN, ""), "used and not defined"},
    {STORING_MODULE("", "", SEVEN, "!0x0002013d !0"), "no more operands"},
    {STORING_MODULE("", "", SEVEN "%long = OpTypeVector %uint 4294967295", ""), "absurdly long"},
};

TEST_LOOP(refuses_what_is_damaged, JET_COUNT(damaged))
{
    struct jet_bytes module = assemble(damaged[iteration].text, "1.2");
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateProgramWithIL, fixture.context, module.data, module.size);
    EXPECT_CONTAINS(take_messages(), damaged[iteration].reason);
}

/* Beside k there is a kernel, bad, that calls %helper. */
#define WITH_BAD_KERNEL(annotations, imports, helper)                                                        \
    STORING_MODULE("OpCapability SubgroupDispatch", "OpEntryPoint Kernel %bad \"bad\"\n" annotations,        \
                   SEVEN "%plain = OpTypeFunction %void\n" imports, "")                                      \
    "%helper = OpFunction %void None %plain\n %h = OpLabel\n" helper "\n OpReturn\n OpFunctionEnd\n"         \
    "%bad = OpFunction %void None %plain\n %b = OpLabel\n %call = OpFunctionCall %void %helper\n"            \
    "OpReturn\n OpFunctionEnd\n"

static const struct {
    const char *text;
    const char *reason;
} unsupported[] = {
    {WITH_BAD_KERNEL("", "", "!0x0001ffff"), "SPIR-V that cannot be translated"},
    {WITH_BAD_KERNEL("OpDecorate %absent LinkageAttributes \"absent\" Import",
                     "%absent = OpFunction %void None %plain\n OpFunctionEnd",
                     "%c = OpFunctionCall %void %absent"),
     "undefined function 'absent'"},
    {WITH_BAD_KERNEL("OpName %helper \"helper\"", "",
                     "%c = OpFunctionCall %void %helper\n %d = OpFunctionCall %void %helper"),
     "'helper' is recursive"},
    {WITH_BAD_KERNEL("OpExecutionMode %bad SubgroupSize 64", "", ""), "sub-groups of 64"},
};

TEST_LOOP(fails_only_the_kernel_that_cannot_run, JET_COUNT(unsupported))
{
    cl_program program = build(make_il_program(assemble(unsupported[iteration].text, "1.2")), "");
    EXPECT_CONTAINS(build_log(program), "kernel 'bad' cannot be launched");
    ck_assert_uint_eq(stored_by(program), 7);
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, clEnqueueNDRangeKernel(fixture.queue, make_kernel(program, "bad"), 1,
                                                             NULL, SIZES(1), NULL, 0, NULL, NULL));
    EXPECT_CONTAINS(take_messages(), unsupported[iteration].reason);
}

TEST(ignores_headers_and_reports_no_attributes)
{
    cl_program program = make_il_program(
        assemble(STORING_MODULE("OpCapability SubgroupDispatch",
                                "OpExecutionMode %k LocalSizeHint 1 1 1\n OpExecutionMode %k SubgroupSize 8",
                                SEVEN, ""),
                 "1.2"));
    EXPECT_OK(clCompileProgram(program, 0, NULL, "", 1, (cl_program[]){NULL}, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(build(program, ""), "k");
    ck_assert_str_eq(QUERY_STRING(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES), "");
}

TEST(prints_a_failed_assertion)
{
    /* DPC++ links in a version that prints nothing. */
    const char *source = SOURCE(
        global char expression[] = "i != 2", file[] = "a.cpp", function[] = "f";
        static void __devicelib_assert_fail(const char *expression, const char *file, int line,
                                            const char *function, ulong a, ulong b, ulong c, ulong d, ulong e,
                                            ulong f) {} kernel void k(global int *out) {
            if (get_global_id(0) == 2)
                __devicelib_assert_fail(expression, file, 12, function, get_global_id(0), 3, 4, 5, 6, 7);
            out[get_global_id(0)] = 1;
        });
    cl_kernel kernel = make_kernel(build(make_il_program(compile_to_spirv(source, "-w")), ""), "k");
    cl_mem out = make_buffer(4 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(out));
    FILE *errors = tmpfile();
    ck_assert_int_eq(dup2(fileno(errors), STDERR_FILENO), STDERR_FILENO);
    launch(kernel, 4, 0);
    char text[200] = "";
    ck_assert_int_gt(pread(STDERR_FILENO, text, sizeof text - 1, 0), 0);
    ck_assert_str_eq(text, "a.cpp:12: f: global id: [2,3,4], local id: [5,6,7] Assertion `i != 2` failed.\n");
    EXPECT_BUFFER(out, int, 1, 1, 1, 1);
}

TEST(runs_constructors)
{
    const char *source = SOURCE(
        struct box {
            int x;
            box(int y) : x(y * get_global_size(0))
            {
            }
        } one(7);
        kernel void k(global int *out) { *out = one.x; });
    cl_program program = build(make_il_program(compile_to_spirv(source, "-cl-std=CLC++")), "");
    ck_assert_str_eq(QUERY_STRING(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k");
    ck_assert_uint_eq(stored_by(program), 7);
}

TEST_BARE(is_checked_with_its_lines)
{
    ck_assert_int_eq(setenv("JETCL_CHECK", "1", true), 0);
    open_fixture();
    struct jet_bytes module =
        compile_to_spirv("kernel void k(global int *out)\n{\n    out[1] = 0;\n}\n", "-g");
    cl_kernel kernel = make_kernel(build(make_il_program(module), ""), "k");
    SET_ARGS(kernel, ARG(make_buffer(sizeof(int), NULL)));
    EXPECT_OK(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(1), NULL, 0, NULL, NULL));
    clFinish(fixture.queue);
    EXPECT_CONTAINS(take_messages(), "module.cl:3:");
}

TEST_BARE(knows_the_buffer_of_a_pointer_that_was_an_integer)
{
    ck_assert_int_eq(setenv("JETCL_EXPLAIN", "1", true), 0);
    FILE *report = tmpfile();
    ck_assert_int_eq(dup2(fileno(report), STDERR_FILENO), STDERR_FILENO);
    open_fixture();
    const char *text = STORING_MODULE(
        "OpCapability Int64\n OpCapability GenericPointer", "",
        "%ulong = OpTypeInt 64 0\n %generic = OpTypePointer Generic %uint\n %7 = OpConstant %uint 7",
        "%address = OpConvertPtrToU %ulong %out\n %p = OpConvertUToPtr %generic %address\n"
        "%old = OpLoad %uint %p\n %result = OpIAdd %uint %old %7");
    ck_assert_uint_eq(stored_by(build(make_il_program(assemble(text, "1.2")), "")), 7);
    char said[2000] = "";
    ck_assert_int_gt(pread(STDERR_FILENO, said, sizeof said - 1, 0), 0);
    EXPECT_CONTAINS(said, "read of 'arg0'");
}

static const char *const names[][2] = {
    {"_Z4gemmPfPKfS1_i", "gemm"},
    {"_Z4gemmPd", "gemm (2)"},
    {"_ZN12_GLOBAL__N_15scaleIfLi4EEEvPT_", "scale<float, 4>"},
    {"_ZTSZ4mainE7stencil", "main::stencil"},
    {"_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE0_clES2_EUlNS0_2idILi1EEEE_", "main::lambda#2::lambda#1"},
    {"_ZTSN4sycl3_V16detail18RoundedRangeKernelINS0_4itemILi1ELb1EEELi1EZL5solveiEUlNS0_2idILi1EEEE_EE",
     "solve::lambda#1 [RoundedRangeKernel]"},
};

TEST(gives_short_names_to_kernels_of_cxx)
{
    struct jet_bytes text = {0};
    jet_bytes_printf(&text, CAPABILITIES MEMORY_MODEL);
    for (size_t i = 0; i < JET_COUNT(names); i++)
        jet_bytes_printf(&text, "OpEntryPoint Kernel %%k%zu \"%s\"\n", i, names[i][0]);
    jet_bytes_printf(&text, "%%void = OpTypeVoid\n %%plain = OpTypeFunction %%void\n");
    for (size_t i = 0; i < JET_COUNT(names); i++)
        jet_bytes_printf(
            &text, "%%k%zu = OpFunction %%void None %%plain\n %%l%zu = OpLabel\n OpReturn\n OpFunctionEnd\n",
            i, i);
    cl_program program = build(make_il_program(assemble(text.data, "1.0")), "");
    size_t size = QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    char *binary = allocate(size);
    EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    for (size_t i = 0; i < JET_COUNT(names); i++) {
        cl_kernel kernel = make_kernel(program, names[i][0]);
        ck_assert_str_eq(QUERY_STRING(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), names[i][0]);
        const char *name = memmem(binary, size, names[i][0], strlen(names[i][0]) + 1);
        ck_assert_str_eq(name + strlen(name) + 1, names[i][1]);
    }
}

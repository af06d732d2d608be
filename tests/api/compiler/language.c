/* What the front end accepts, what it refuses, and what it tells of kernels. */
#include "common.h"

#include "support/arith.h"
#include "support/bytes.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(reports_errors_at_the_lines_of_the_source)
{
    char *log = expect_build_error(CL_BUILD_PROGRAM_FAILURE, "\n\n" STORING("missing"), "-DA -DB");
    EXPECT_CONTAINS(log, "<source>:3:41: error: use of undeclared identifier 'missing'");
}

TEST(defines_the_device_s_macros_only)
{
    const char *source =
        "#if defined(__SPIR__) || defined(__SPIR64__) || defined(__x86_64__)\n"
        "#error another target\n"
        "#endif\n"
        "#if !defined(cl_khr_fp64) || defined(cl_khr_mipmap_image)\n"
        "#error wrong features\n"
        "#endif\n" STORING("__OPENCL_VERSION__ / 100 * 100 + __IMAGE_SUPPORT__ + __ENDIAN_LITTLE__");
    ck_assert_int_eq(result_of(source, ""), 302);
    ck_assert_int_eq(result_of(source, "-cl-std=CL2.0"), 302);
    ck_assert_int_eq(result_of(source, "-cl-std=CL3.0"), 302);
}

TEST(accepts_loose_c_with_a_warning)
{
    const char *source = SOURCE(kernel void k(global int *out) {
        global float *alias = out;
        *out = 1;
        *alias = 2.0f;
        *out += 1;
    });
    cl_program program = build_program(source, "");
    EXPECT_CONTAINS(build_log(program), "warning: incompatible pointer types");
    ck_assert_int_eq(result_of_program(program), 0x40000001);
}

TEST(gives_a_chained_comparison_c_s_meaning)
{
    const char *source = STORING("0 < get_work_dim() + 200 <= 100");
    cl_program program = build_program(source, "");
    EXPECT_CONTAINS(build_log(program), "warning: chained comparison");
    ck_assert_int_eq(result_of_program(program), 1);
    ck_assert_str_eq(build_log(build_program(source, "-w")), "");
    ck_assert_str_eq(build_log(build_program(source, "-Werror -w")), "");
    EXPECT_CONTAINS(build_log(build_program(source, "-Werror -Wno-error")), "warning: chained comparison");
    EXPECT_CONTAINS(expect_build_error(CL_BUILD_PROGRAM_FAILURE, source, "-Werror"), "chained comparison");
}

TEST(defines_plain_inline_functions)
{
    const char *source =
        "inline int one(void) { return 1; }\n"
        "extern inline int two(void) { return 2; }\n"
        "inline __attribute__((noinline)) int four(void) { return 4; }\n" STORING("one() + two() + four()");
    ck_assert_int_eq(result_of(source, ""), 7);
    ck_assert_int_eq(result_of(source, "-cl-opt-disable"), 7);
}

TEST(prefers_the_program_s_function_to_a_builtin)
{
    const char *source = "__attribute__((overloadable)) int mul24(int a, int b) { return 7; }\n" STORING(
        "mul24(2, 3) * 100 + mad24(*out + 2, 3, 4)");
    ck_assert_int_eq(result_of(source, ""), 710);
}

TEST(reads_past_a_nul_inside_the_source_and_warns)
{
    static const char text[] = "\0" STORING("5");
    cl_program program =
        CREATE(clCreateProgramWithSource, fixture.context, 1, (const char *[]){text}, SIZES(sizeof text));
    EXPECT_OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    EXPECT_CONTAINS(build_log(program), "null character");
    ck_assert_int_eq(result_of_program(program), 5);
    ck_assert_str_eq(QUERY_STRING(clGetProgramInfo, program, CL_PROGRAM_SOURCE), text + 1);
}

TEST(ignores_a_final_nul_in_the_source)
{
    const char *source = STORING("4");
    cl_program program =
        CREATE(clCreateProgramWithSource, fixture.context, 1, &source, SIZES(strlen(source) + 1));
    EXPECT_OK(clBuildProgram(program, 0, NULL, "-Werror", NULL, NULL));
    ck_assert_int_eq(result_of_program(program), 4);
}

TEST(compiles_a_very_long_expression)
{
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "constant int sum = 0");
    for (int i = 0; i < 100000; i++)
        jet_bytes_printf(&source, "+1");
    jet_bytes_printf(&source, ";" STORING("sum"));
    ck_assert_int_eq(result_of(source.data, ""), 100000);
    jet_bytes_free(&source);
}

static const struct {
    const char *source;
    const char *reason;
} faults[] = {
    {"int absent(int);" STORING("absent(1)"), "undefined function 'absent'"},
    {"__attribute__((overloadable)) int absent(float4);" STORING("absent(1.0f)"),
     "undefined function 'absent(float"},
    {"kernel void absent(void);" STORING("(absent(), 1)"), "undefined function 'absent'"},
    {"extern constant int absent;" STORING("absent"), "undefined variable 'absent'"},
    {"int getpid(void);" STORING("getpid()"), "undefined function 'getpid'"},
    {"int f(int n) { return n ? f(n - 1) / 2 : 0; }" STORING("f(*out)"), "'f' is recursive"},
    {"int f(int); int g(int n) { return f(n) / 2; } int f(int n) { return g(n) / 2; }" STORING("f(1)"),
     "'f' is recursive"},
    {STORING("(k(out), 1)"), "'k' is recursive"},
    {"#include \"absent.h\"\n", "'absent.h' file not found"},
};

TEST_LOOP(names_what_it_cannot_build, JET_COUNT(faults))
{
    EXPECT_CONTAINS(expect_build_error(CL_BUILD_PROGRAM_FAILURE, faults[iteration].source, ""),
                    faults[iteration].reason);
}

TEST(includes_a_file_once_under_any_name)
{
    write_file("once.h", "#pragma once\nconstant int value = 5;\n");
    ck_assert_int_eq(symlink("once.h", "link.h"), 0);
    ck_assert_int_eq(result_of("#include \"once.h\"\n#include <link.h>\n" STORING("value"), ""), 5);
}

TEST(tells_equal_headers_in_two_folders_apart)
{
    ck_assert(mkdir("a", 0700) == 0 && mkdir("b", 0700) == 0);
    write_file("a/all.h", "#include \"part.h\"\n");
    write_file("b/all.h", "#include \"part.h\"\n");
    write_file("a/part.h", "#define A 10\n");
    write_file("b/part.h", "#define B 6\n");
    ck_assert_int_eq(result_of("#include \"a/all.h\"\n#include \"b/all.h\"\n" STORING("A + B"), ""), 16);
}

TEST(does_not_wait_on_an_included_pipe)
{
    ck_assert_int_eq(mkfifo("pipe.h", 0600), 0);
    EXPECT_CONTAINS(expect_build_error(CL_BUILD_PROGRAM_FAILURE, "#include \"pipe.h\"\n", ""), "not found");
}

static const struct {
    const char *name;
    const char *type;
    cl_uint address;
    cl_uint access;
    cl_kernel_arg_type_qualifier qualifiers;
} described_args[] = {
    {"a", "uint*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_NONE,
     CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT},
    {"b", "float4*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_ACCESS_NONE, CL_KERNEL_ARG_TYPE_VOLATILE},
    {"c", "pair*", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ACCESS_NONE, CL_KERNEL_ARG_TYPE_CONST},
    {"d", "pair", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE, 0},
    {"e", "image2d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0},
    {"f", "sampler_t", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE, 0},
};

TEST(describes_arguments)
{
    cl_kernel kernel =
        build_kernel("typedef struct { int x, y; } pair;"
                     "kernel void k(global const unsigned *restrict a, local volatile float4 *b,"
                     "    constant pair *c, const pair d, write_only image2d_t e, sampler_t f) {}",
                     "-cl-kernel-arg-info");
    for (cl_uint i = 0; i < JET_COUNT(described_args); i++) {
        char *name = QUERY_STRING(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_NAME);
        char *type = QUERY_STRING(clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_NAME);
        ck_assert_str_eq(name, described_args[i].name);
        ck_assert_str_eq(type, described_args[i].type);
        ck_assert_uint_eq(QUERY(cl_uint, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                          described_args[i].address);
        ck_assert_uint_eq(QUERY(cl_uint, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER),
                          described_args[i].access);
        ck_assert_uint_eq(QUERY(cl_bitfield, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER),
                          described_args[i].qualifiers);
    }
}

TEST(describes_attributes)
{
    cl_kernel kernel = build_kernel("__attribute__((vec_type_hint(ushort8), work_group_size_hint(4, 5, 6)))"
                                    "__attribute__((reqd_work_group_size(1, 2, 3))) kernel void k(void) {}",
                                    "");
    char *attributes = QUERY_STRING(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES);
    ck_assert_str_eq(attributes,
                     "reqd_work_group_size(1,2,3) work_group_size_hint(4,5,6) vec_type_hint(ushort8)");
}

TEST(counts_each_kernel_s_own_local_memory)
{
    cl_program program = build_program("kernel void a(void) { local int x[100]; x[1] = 1; }"
                                       "kernel void b(void) { local int y[8]; y[2] = 1; }",
                                       "");
    const char *names[] = {"a", "b"};
    const cl_ulong sizes[] = {400, 32};
    for (size_t i = 0; i < JET_COUNT(names); i++)
        ck_assert_uint_eq(QUERY(cl_ulong, clGetKernelWorkGroupInfo, make_kernel(program, names[i]),
                                fixture.device, CL_KERNEL_LOCAL_MEM_SIZE),
                          sizes[i]);
}

TEST(takes_subscripts_from_a_wider_vector)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global float4 * x, global ulong8 * places) {
                                        float4 v = *x;
                                        ulong8 p = *places &= 3;
                                        *x = (float4)(v[p.s0], v[p.s1], v[p.s2], v[p.s3]);
                                    }),
                                    "");
    cl_mem x = make_buffer(4 * sizeof(float), (float[]){10, -20, 30, 40});
    cl_mem places = make_buffer(8 * sizeof(cl_ulong), (cl_ulong[8]){3, 5, 0, 1});
    SET_ARGS(kernel, ARG(x), ARG(places));
    launch(kernel, 1, 1);
    EXPECT_BUFFER(x, float, 40, -20, 10, -20);
}

TEST(takes_a_swizzle_of_a_call_after_a_constant_in_a_vector_literal)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *x) {
                                        int4 v = (int4)((int2)9, vload4(0, x).s12);
                                        vstore4(v + (int4)(vload4(0, x).s30, vload4(0, x).s01), 0, x);
                                    }),
                                    "");
    cl_mem x = make_buffer(4 * sizeof(int), (int[]){10, 20, 30, 40});
    SET_ARGS(kernel, ARG(x));
    launch(kernel, 1, 1);
    EXPECT_BUFFER(x, int, 49, 19, 30, 50);
}

/* C++ for OpenCL. */
#include "common.h"

#include "support/arith.h"

#include <CL/cl_ext.h>

TEST(has_the_version_that_the_device_reports)
{
    ck_assert_uint_eq(
        QUERY(cl_version, clGetDeviceInfo, fixture.device, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT),
        CL_MAKE_VERSION(1, 0, 0));
    ck_assert_int_eq(result_of(STORING("__OPENCL_CPP_VERSION__"), "-cl-std=CLC++ -Werror"), 100);
    ck_assert_int_eq(result_of(STORING("__OPENCL_CPP_VERSION__"), "-cl-std=CLC++2021 -Werror"), 202100);
}

/* Each stores 42. */
static const char *const programs[] = {
    "template <class T> struct line { T a, b; line(T, T); T operator()(T x) const { return a * x + b; } };\n"
    "template <class T> inline line<T>::line(T x, T y) : a(x), b(y) {}\n" STORING(
        "[&](int i) { return line<int>(4, 2)(i); }(10)"),
    /* The program's overloads join the builtins, and those of a namespace or a class hide them. */
    "struct pair { int a, b; };\n int max(pair p) { return max(p.a, p.b); }\n"
    "namespace own { int min(int a, int b) { return a + b; } int f() { return min(1, 2); } }\n"
    "struct s { int abs(int) { return 30; } int g() { return abs(1); } };\n"
    "template <class T> T dot(T a, T b, T c) { return a * b + c; }\n" STORING(
        "max(pair{1, 2}) + own::f() + s().g() + min(3, 9) + dot(1, 1, 1) + dot((float2)1, (float2)1)"),
    "struct counted { int &n; ~counted() { n += 2; } };\n"
    "int f() { int n = 40; { counted c{n}; } return n; }\n" STORING("f()"),
    "int next() { static int n = 39 + get_global_size(0); return ++n; }\n" STORING("(next(), next())"),
    "int f(global atomic_int *p) { atomic_store(p, 40); atomic_fetch_add(p, 1); return atomic_load(p); "
    "}\n" STORING("f((global atomic_int *)out) + work_group_reduce_add(1) + intel_sub_group_shuffle(0, 0u)"),
};

TEST_LOOP(runs_what_c_lacks, JET_COUNT(programs))
{
    ck_assert_int_eq(result_of(programs[iteration], iteration % 2 ? "-cl-std=CLC++1.0" : "-cl-std=CLC++2021"),
                     42);
}

#define DIGIT "struct digit { digit(int d) { total = total * 10 + d; } };\n"

TEST(constructs_objects_once_for_each_build)
{
    cl_program program =
        build_program("int total;\n" DIGIT "digit a(1), b(2);\n" STORING("total++"), "-cl-std=CLC++2021");
    ck_assert(QUERY(cl_bool, clGetProgramInfo, program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT));
    ck_assert_str_eq(QUERY_STRING(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k");
    cl_uint count;
    EXPECT_OK(clCreateKernelsInProgram(program, 0, NULL, &count));
    ck_assert_uint_eq(count, 1);
    for (int i = 0; i < 2; i++) {
        EXPECT_OK(clRetainProgram(program));
        ck_assert_int_eq(result_of_program(program), 12 + i);
    }

    size_t size = QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const unsigned char *binary = allocate(size);
    EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    cl_program both[] = {program, CREATE(clCreateProgramWithBinary, fixture.context, 1, &fixture.device,
                                         &size, &binary, NULL)};
    for (size_t i = 0; i < JET_COUNT(both); i++) {
        EXPECT_OK(clBuildProgram(both[i], 0, NULL, "-cl-std=CLC++2021", NULL, NULL));
        ck_assert_int_eq(result_of_program(both[i]), 12);
    }
}

TEST(constructs_the_objects_of_linked_programs_by_priority)
{
    cl_program parts[] = {
        make_program("int total;\n" DIGIT "digit a(1);\n" STORING("total")),
        make_program("extern int total;\n" DIGIT "digit b(2), c __attribute__((init_priority(200))) (3);\n")};
    for (size_t i = 0; i < JET_COUNT(parts); i++)
        EXPECT_OK(clCompileProgram(parts[i], 0, NULL, "-cl-std=CLC++2021", 0, NULL, NULL, NULL, NULL));
    cl_program program = CREATE(clLinkProgram, fixture.context, 0, NULL, "", 2, parts, NULL, NULL);
    ck_assert_uint_eq(QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 1);
    ck_assert_int_eq(result_of_program(program), 312);
}

/* 200 different programs, built and released, leave the resident set flat. Some run, and some are faulty. */
#include "case.h"

static void build_faulty_program(cl_uint salt)
{
    char source[160];
    snprintf(source, sizeof source, "kernel void k(global uint *o) { *o = unknown_%u; }", salt);
    cl_program program = make_program(source);
    EXPECT_ERROR(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    EXPECT_CONTAINS(build_log(program), "unknown_");
    EXPECT_OK(clReleaseProgram(program));
}

static void build_unused_kernel(cl_uint salt)
{
    char source[160];
    snprintf(source, sizeof source,
             "kernel void k(global float *o) { o[get_global_id(0)] = sqrt(o[0] + %u); }", salt);
    EXPECT_OK(clReleaseKernel(build_kernel(source, "")));
}

TEST(released_programs_leave_nothing_behind)
{
    long warm_kib = 0;
    for (cl_uint i = 1; i <= 200; i++) {
        if (i % 5 == 0)
            run_small_job(i);
        else if (i % 10 == 3)
            build_faulty_program(i);
        else
            build_unused_kernel(i);
        if (i == 40)
            warm_kib = resident_kib();
    }
    ck_assert_int_le(resident_kib() - warm_kib, 16 * 1024);
}

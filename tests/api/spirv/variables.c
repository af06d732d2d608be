/* cl_intel_global_variable_access. */
#include "common.h"

#include <jetcl/global_variables.h>

typedef clEnqueueReadGlobalVariableINTEL_t *clEnqueueReadGlobalVariableINTEL_fn;
typedef clEnqueueWriteGlobalVariableINTEL_t *clEnqueueWriteGlobalVariableINTEL_fn;

/* The numbers are the capability and HostAccessINTEL, in the old extension and in the new. */
static const char module[] = STORING_MODULE(
    "OpCapability !6146\n OpCapability !6187\n OpExtension \"SPV_INTEL_global_variable_decorations\"\n"
    "OpExtension \"SPV_INTEL_global_variable_host_access\"",
    "OpDecorate %a !6147 2 \"both\"\n OpDecorate %b !6188 0 \"read\"\n OpDecorate %c !6188 1 \"write\"\n"
    "OpDecorate %d LinkageAttributes \"exported\" Export\n OpName %e \"hidden\"",
    "%1 = OpConstant %uint 1\n %a = OpVariable %global CrossWorkgroup %1\n"
    "%b = OpVariable %global CrossWorkgroup %1\n %c = OpVariable %global CrossWorkgroup %1\n"
    "%d = OpVariable %global CrossWorkgroup %1\n %e = OpVariable %global CrossWorkgroup %1",
    "%x = OpLoad %uint %a\n %y = OpLoad %uint %c\n %z = OpLoad %uint %d\n %s = OpIAdd %uint %x %y\n"
    "%result = OpIAdd %uint %s %z\n OpStore %b %result");

static cl_int read_variable(cl_program program, const char *name, size_t size, size_t offset, void *target)
{
    return EXTENSION(clEnqueueReadGlobalVariableINTEL)(fixture.queue, program, name, CL_TRUE, size, offset,
                                                       target, 0, NULL, NULL);
}

static cl_int write_variable(cl_program program, const char *name, size_t size, size_t offset, cl_uint value)
{
    return EXTENSION(clEnqueueWriteGlobalVariableINTEL)(fixture.queue, program, name, CL_TRUE, size, offset,
                                                        &value, 0, NULL, NULL);
}

TEST(shares_variables_with_kernels)
{
    cl_program program = build(make_il_program(assemble(module, "1.0")), "");
    cl_uint value = 0;
    EXPECT_OK(read_variable(program, "both", sizeof value, 0, &value));
    ck_assert_uint_eq(value, 1);
    EXPECT_OK(write_variable(program, "both", sizeof value, 0, 0x20));
    EXPECT_OK(write_variable(program, "write", 1, 1, 0x03));
    EXPECT_OK(write_variable(program, "exported", sizeof value, 0, 0x4000));
    ck_assert_uint_eq(stored_by(program), 0x4321);
    EXPECT_OK(read_variable(program, "read", sizeof value, 0, &value));
    ck_assert_uint_eq(value, 0x4321);
}

TEST(refuses_what_the_extension_says)
{
    cl_program program = make_il_program(assemble(module, "1.0"));
    cl_uint value;
    EXPECT_ERROR(CL_INVALID_PROGRAM, read_variable(NULL, "both", 4, 0, &value));
    EXPECT_ERROR(CL_INVALID_PROGRAM_EXECUTABLE, read_variable(program, "both", 4, 0, &value));
    build(program, "");
    EXPECT_ERROR(CL_INVALID_VALUE, read_variable(program, NULL, 4, 0, &value));
    EXPECT_ERROR(CL_INVALID_VALUE, read_variable(program, "both", 4, 0, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, read_variable(program, "both", 4, 1, &value));
    EXPECT_ERROR(CL_INVALID_VALUE, read_variable(program, "both", 2, SIZE_MAX, &value));
    EXPECT_ERROR(CL_INVALID_ARG_VALUE, read_variable(program, "hidden", 4, 0, &value));
    EXPECT_ERROR(CL_INVALID_OPERATION, read_variable(program, "write", 4, 0, &value));
    EXPECT_ERROR(CL_INVALID_OPERATION, write_variable(program, "read", 4, 0, 0));
    EXPECT_CONTAINS(take_messages(), "the host may not write variable 'read'");
}

TEST(keeps_the_program_until_the_command_ends)
{
    cl_program program = build_program("global int x = 5;", "-cl-std=CL3.0");
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    cl_event done;
    int value = 0;
    EXPECT_OK(EXTENSION(clEnqueueReadGlobalVariableINTEL)(fixture.queue, program, "x", CL_FALSE, sizeof value,
                                                          0, &value, 1, &gate, &done));
    EXPECT_ERROR(CL_INVALID_OPERATION, clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
    EXPECT_OK(clReleaseProgram(program));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &done));
    ck_assert_int_eq(value, 5);
    ck_assert_uint_eq(QUERY(cl_command_type, clGetEventInfo, done, CL_EVENT_COMMAND_TYPE),
                      CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL);
}

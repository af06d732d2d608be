#include "common.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define RUN(...) run((const char *[]){__VA_ARGS__, NULL})

static void run(const char **arguments)
{
    pid_t child;
    int status;
    ck_assert_int_eq(posix_spawnp(&child, arguments[0], NULL, NULL, (char **)arguments, environ), 0);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == 0, "%s failed", arguments[0]);
}

static struct jet_bytes read_module(void)
{
    struct jet_bytes module = {0};
    FILE *file = fopen("module.spv", "rb");
    ck_assert_ptr_nonnull(file);
    char block[4096];
    while (!feof(file) && !ferror(file))
        jet_bytes_append(&module, block, fread(block, 1, sizeof block, file));
    fclose(file);
    return module;
}

struct jet_bytes assemble(const char *text, const char *version)
{
    char environment[16];
    snprintf(environment, sizeof environment, "spv%s", version);
    write_file("module.spvasm", text);
    RUN("spirv-as", "--target-env", environment, "module.spvasm", "-o", "module.spv");
    return read_module();
}

struct jet_bytes compile_to_spirv(const char *source, const char *flag)
{
    const char *extensions =
        "--spirv-ext=+SPV_KHR_bit_instructions,+SPV_KHR_integer_dot_product,+SPV_KHR_subgroup_rotate,"
        "+SPV_KHR_no_integer_wrap_decoration,+SPV_INTEL_subgroups,+SPV_EXT_shader_atomic_float_min_max";
    write_file("module.cl", source);
    RUN("clang-15", "--target=spir64", "-cl-std=CL2.0", "-Xclang", "-no-opaque-pointers",
        "-cl-kernel-arg-info", "-cl-no-stdinc", "-include", "opencl-c.h", "-fno-discard-value-names", "-O0",
        flag, "-c", "-emit-llvm", "module.cl");
    RUN("llvm-spirv-15", "--spirv-max-version=1.3", "--spirv-debug-info-version=ocl-100", extensions,
        "module.bc", "-o", "module.spv");
    return read_module();
}

cl_program make_il_program(struct jet_bytes module)
{
    cl_int error;
    cl_program program = clCreateProgramWithIL(fixture.context, module.data, module.size, &error);
    ck_assert_msg(error == CL_SUCCESS, "error %d: %s", error, take_messages());
    return program;
}

cl_program build(cl_program program, const char *options)
{
    cl_int error = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    ck_assert_msg(error == CL_SUCCESS, "error %d: %.2000s", error, build_log(program));
    return program;
}

cl_uint stored_by(cl_program program)
{
    cl_kernel kernel = make_kernel(program, "k");
    cl_uint result;
    cl_mem out = make_buffer(sizeof result, NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, 1, 0);
    read_buffer(out, sizeof result, &result);
    EXPECT_OK(clReleaseKernel(kernel));
    return result;
}

/* The choice of llvm-spirv, and what happens when it is missing or fails. */
#include "common.h"

#include "support/arith.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FORWARDING "exec " TRANSLATOR_15 " \"$@\""

static void write_translator(const char *name, const char *commands)
{
    struct jet_bytes script = {0};
    jet_bytes_printf(&script, "#!/bin/sh\n%s\n", commands);
    write_file(name, script.data);
    ck_assert_int_eq(chmod(name, S_IRWXU), 0);
}

/* Puts the working folder in PATH, and then opens the platform. */
static void open_with_own_translators(void)
{
    struct jet_bytes path = {0};
    jet_bytes_printf(&path, "/nowhere::%s:%s", getenv("PATH"), get_current_dir_name());
    ck_assert_int_eq(setenv("PATH", path.data, true), 0);
    ck_assert_int_eq(unsetenv("JETCL_LLVM_SPIRV"), 0);
    open_fixture();
}

static char *expect_failed_build(void)
{
    cl_program program = make_il_program(assemble(STORING_SEVEN, "1.0"));
    EXPECT_ERROR(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    return build_log(program);
}

static const char version_kernel[] = "kernel void k(global int *out) { *out = __OPENCL_VERSION__; }";

TEST_BARE(takes_the_newest_that_can_run)
{
    write_translator("llvm-spirv-20", "exit 1");
    write_translator("llvm-spirv-21", "echo I am 21 >&2; exit 1");
    write_file("llvm-spirv-22", "");
    write_translator("llvm-spirv-23", "exit 1");
    open_with_own_translators();
    EXPECT_CONTAINS(expect_failed_build(), "I am 21");
    EXPECT_CONTAINS(QUERY_STRING(clGetDeviceInfo, fixture.device, CL_DEVICE_IL_VERSION), "SPIR-V_1.4");
    ck_assert_uint_eq(stored_by(build_program(version_kernel, "")), 310);

    const char *source =
        "kernel void k(global int *out) { *out = __OPENCL_C_VERSION__ + CL_VERSION_3_1 * 1000; }";
    ck_assert_uint_eq(stored_by(build_program(source, "-cl-std=CL3.1 -Werror")), 310310);
    ck_assert_uint_eq(stored_by(build_program(source, "-cl-std=CL3.1 -cl-std=CL3.0")), 310300);
}

TEST_BARE(stops_at_1_3_with_release_15)
{
    ck_assert_int_eq(setenv("JETCL_LLVM_SPIRV", TRANSLATOR_15, true), 0);
    open_fixture();
    ck_assert_str_eq(QUERY_STRING(clGetDeviceInfo, fixture.device, CL_DEVICE_IL_VERSION),
                     "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3");
    struct jet_bytes module = assemble(STORING_SEVEN, "1.4");
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateProgramWithIL, fixture.context, module.data, module.size);
    EXPECT_CONTAINS(take_messages(), "it is SPIR-V 1.4, and the device takes 1.0 to 1.3");

    cl_program program = make_program(version_kernel);
    EXPECT_ERROR(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "-cl-std=CL3.1", NULL, NULL));
    EXPECT_CONTAINS(build_log(program), "llvm-spirv-19");
    ck_assert_uint_eq(stored_by(build(program, "")), 300);
}

TEST_BARE(offers_no_spirv_without_one)
{
    ck_assert_int_eq(setenv("JETCL_LLVM_SPIRV", "/nowhere/llvm-spirv-19", true), 0);
    open_fixture();
    ck_assert_str_eq(QUERY_STRING(clGetDeviceInfo, fixture.device, CL_DEVICE_IL_VERSION), "");
    const char *extensions = QUERY_STRING(clGetDeviceInfo, fixture.device, CL_DEVICE_EXTENSIONS);
    ck_assert(!strstr(extensions, "cl_khr_il_program") && !strstr(extensions, "spirv"));
    struct jet_bytes module = assemble(STORING_SEVEN, "1.0");
    EXPECT_CREATE_ERROR(CL_INVALID_OPERATION, clCreateProgramWithIL, fixture.context, module.data,
                        module.size);
    EXPECT_CONTAINS(take_messages(), "llvm-spirv");
}

static const struct {
    const char *commands;
    const char *reason;
} failures[] = {
    {"echo last words >&2; kill -ABRT $$", "Aborted\nlast words"},
    {"echo no bitcode", "cannot read the output"},
    {"exec sleep 600", "within the limit of 3 s"},
};

TEST_BARE(reports_each_failure_and_carries_on)
{
    /* The compiler and the translator keep to the host's limit. */
    ck_assert_int_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){3, RLIM_INFINITY}), 0);
    write_translator("llvm-spirv-22", "");
    open_with_own_translators();
    for (size_t i = 0; i < JET_COUNT(failures); i++) {
        write_translator("llvm-spirv-22", failures[i].commands);
        EXPECT_CONTAINS(expect_failed_build(), failures[i].reason);
    }
    ck_assert_uint_ge(stored_by(build_program(version_kernel, "")), 300);
}

/* In a process of its own, since each looks for the translator once. */
static void build_in_child(const char *commands)
{
    if (commands)
        write_translator("llvm-spirv-22", commands);
    pid_t child = check_fork();
    if (child == 0) {
        open_with_own_translators();
        build(make_il_program(assemble(STORING_SEVEN, "1.0")), "");
        _exit(EXIT_SUCCESS);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

TEST_BARE(is_run_again_only_if_it_has_changed)
{
    struct jet_bytes counting = {0};
    jet_bytes_printf(&counting, "echo >>'%s/runs'; " FORWARDING, get_current_dir_name());
    struct stat runs;
    build_in_child(counting.data);
    build_in_child(NULL);
    ck_assert(stat("runs", &runs) == 0 && runs.st_size == 1);
    jet_bytes_printf(&counting, " # another build");
    build_in_child(counting.data);
    ck_assert(stat("runs", &runs) == 0 && runs.st_size == 2);
}

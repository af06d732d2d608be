#include "common.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

int result_of_program(cl_program program)
{
    cl_kernel kernel = make_kernel(program, "k");
    int result;
    cl_mem out = make_buffer(sizeof result, NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, 1, 1);
    read_buffer(out, sizeof result, &result);
    EXPECT_OK(clReleaseKernel(kernel));
    return result;
}

int result_of(const char *source, const char *options)
{
    return result_of_program(build_program(source, options));
}

char *expect_build_error(cl_int expected, const char *source, const char *options)
{
    cl_program program = make_program(source);
    EXPECT_ERROR(expected, clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return build_log(program);
}

int compiler_socket(void)
{
    for (int descriptor = 0; descriptor < 256; descriptor++) {
        /* A socket pair names its creator as the peer, which tells it from sockets that we inherited. */
        struct ucred peer;
        if (getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
            peer.pid == getpid())
            return descriptor;
    }
    return -1;
}

pid_t start_compiler(void)
{
    EXPECT_OK(clUnloadPlatformCompiler(fixture.platform));
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    expect_build_error(CL_BUILD_PROGRAM_FAILURE, "#error\n", "");

    glob_t processes;
    ck_assert_int_eq(glob("/proc/[0-9]*", 0, NULL, &processes), 0);
    pid_t child = 0;
    for (size_t i = 0; i < processes.gl_pathc && !child; i++) {
        pid_t process = (pid_t)strtol(processes.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        if (waitpid(process, NULL, WNOHANG) == 0)
            child = process;
    }
    globfree(&processes);
    ck_assert_int_gt(child, 0);
    return child;
}

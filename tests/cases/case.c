#include "case.h"

#include <sys/wait.h>

cl_uint scramble(cl_uint x)
{
    x = (x + 1) * 2654435761u;
    x = (x ^ x >> 15) * 1103515245u;
    return x ^ x >> 13;
}

void run_small_job(cl_uint salt)
{
    char source[128];
    snprintf(source, sizeof source,
             "kernel void k(global uint *o) { uint g = get_global_id(0); o[g] = g * g + %uu; }", salt);
    cl_uint expected[256];
    for (cl_uint g = 0; g < JET_COUNT(expected); g++)
        expected[g] = g * g + salt;

    cl_kernel kernel = build_kernel(source, "");
    cl_mem out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, JET_COUNT(expected), 16);
    EXPECT_ELEMENTS(out, expected, JET_COUNT(expected));
    EXPECT_OK(clReleaseKernel(kernel));
    EXPECT_OK(clReleaseMemObject(out));
}

cl_event enqueue_one(cl_command_queue queue, cl_kernel kernel, cl_event after)
{
    cl_event event;
    EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(1), SIZES(1), after ? 1 : 0,
                                     after ? &after : NULL, &event));
    return event;
}

static long statm_kib(int field)
{
    char line[256];
    FILE *file = fopen("/proc/self/statm", "r");
    ck_assert(file && fgets(line, sizeof line, file));
    fclose(file);

    char *rest = line;
    long pages = 0;
    for (int i = 0; i <= field; i++)
        pages = strtol(rest, &rest, 10);
    ck_assert_int_gt(pages, 0);
    return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

long address_space_kib(void)
{
    return statm_kib(0);
}

long resident_kib(void)
{
    return statm_kib(1);
}

pid_t start_child(int (*body)(int), int argument)
{
    pid_t child = fork();
    if (child == 0) {
        int status = body(argument);
        expect_no_fallback();
        exit(status);
    }
    ck_assert_int_gt(child, 0);
    return child;
}

void expect_exit(pid_t child, int expected_status)
{
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(WIFEXITED(status), "the child ended by a signal: %s", strsignal(WTERMSIG(status)));
    ck_assert_int_eq(WEXITSTATUS(status), expected_status);
}

int use_opencl(int salt)
{
    open_fixture();
    run_small_job(salt);
    return 0;
}

/* The compiler process: its death costs one build, and the host never notices it. */
#include "common.h"

#include "support/arith.h"
#include "support/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <jetcl/tools.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *source;
    const char *last_words;
} deaths[] = {
    {"#pragma clang __debug llvm_fatal_error\n", "LLVM ERROR: #pragma clang __debug llvm_fatal_error"},
    {"#pragma clang __debug crash\n", "died"},
};

TEST_LOOP(fails_one_build_when_it_dies, JET_COUNT(deaths))
{
    ck_assert_int_eq(result_of(STORING("1"), ""), 1);
    char *log = expect_build_error(CL_BUILD_PROGRAM_FAILURE, deaths[iteration].source, "");
    EXPECT_CONTAINS(log, "the compiler process died");
    EXPECT_CONTAINS(log, deaths[iteration].last_words);
    ck_assert_int_eq(result_of(STORING("2"), ""), 2);
}

TEST(starts_again_after_leaving_while_idle)
{
    build_program(STORING("1"), "");
    /* It leaves when its input ends, which the end of its output then shows. */
    ck_assert_int_eq(shutdown(compiler_socket(), SHUT_WR), 0);
    ck_assert_int_eq(read(compiler_socket(), &(char){0}, 1), 0);
    ck_assert_int_eq(result_of(STORING("2"), ""), 2);
}

TEST(costs_nothing_when_it_is_killed_while_idle)
{
    pid_t compiler = start_compiler();
    ck_assert_int_eq(kill(compiler, SIGKILL), 0);
    ck_assert_int_eq(waitpid(compiler, NULL, 0), compiler);
    ck_assert_int_eq(result_of(STORING("2"), ""), 2);
}

static atomic_uint last_width;

static void CL_CALLBACK note_width(const cl_notice_jetcl *notice, void *unused)
{
    (void)unused;
    const cl_command_notice_jetcl *command = (const cl_command_notice_jetcl *)notice;
    if (command->kernel_name)
        last_width = command->width;
}

TEST_LOOP(leaves_a_kernel_at_width_1_for_a_while_when_it_dies_vectorizing, 2)
{
    ck_assert_int_eq(setenv("JETCL_TIERS", iteration ? "1" : "0", true), 0);
    fixture.queue = make_queue(CL_QUEUE_PROFILING_ENABLE);
    EXPECT_OK(EXTENSION(clSubscribeJETCL)(fixture.platform, CL_NOTICE_COMMAND_ENQUEUED_JETCL, note_width,
                                          NULL, NULL));
    cl_uint expected[64];
    for (cl_uint i = 0; i < JET_COUNT(expected); i++)
        expected[i] = i;
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "kernel void k(global uint *out) { uint x = get_global_id(0);");
    for (cl_uint step = 0; step < 2000; step++) {
        jet_bytes_printf(&source, "x += (x >> 3) ^ %u;", step);
        for (cl_uint i = 0; i < JET_COUNT(expected); i++)
            expected[i] += (expected[i] >> 3) ^ step;
    }
    jet_bytes_printf(&source, "out[get_global_id(0)] = x; }");
    ck_assert_int_eq(unsetenv("JETCL_WIDTH"), 0);
    cl_kernel kernel = build_kernel(source.data, "");

    /* This process has room to take the request, but not to answer it. The next has no such limit. */
    ck_assert_int_eq(prlimit(start_compiler(), RLIMIT_DATA, &(struct rlimit){1, 1}, NULL), 0);
    cl_mem out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, JET_COUNT(expected), 0);
    EXPECT_ELEMENTS(out, expected, JET_COUNT(expected));
    char *report = take_fallback();
    EXPECT_CONTAINS(report, "kernel 'k' runs at width 1, as vectorizing it failed");
    EXPECT_CONTAINS(report, "out of memory");

    launch(kernel, JET_COUNT(expected), 0);
    ck_assert_uint_eq(last_width, 1);
    while (last_width == 1)
        launch(kernel, JET_COUNT(expected), 0);
    EXPECT_ELEMENTS(out, expected, JET_COUNT(expected));
    ck_assert_str_eq(take_messages(), "");
}

TEST(fails_one_build_when_descriptors_run_out)
{
    struct rlimit old;
    ck_assert_int_eq(getrlimit(RLIMIT_NOFILE, &old), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, old.rlim_max}), 0);
    cl_program program = make_program(STORING("1"));
    cl_int error = clBuildProgram(program, 0, NULL, "", NULL, NULL);
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &old), 0);
    EXPECT_ERROR(CL_BUILD_PROGRAM_FAILURE, error);
    EXPECT_CONTAINS(build_log(program), "Too many open files");
    ck_assert_int_eq(result_of(STORING("1"), ""), 1);
}

static int count_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

TEST(leaves_no_descriptor_open_once_unloaded)
{
    int before = count_descriptors();
    write_file("value.h", "#define VALUE 1\n");
    expect_build_error(CL_BUILD_PROGRAM_FAILURE, deaths[0].source, "");
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(result_of("#include <value.h>\n" STORING("VALUE"), ""), 1);
    EXPECT_OK(clUnloadPlatformCompiler(fixture.platform));
    ck_assert_int_eq(count_descriptors(), before);
}

static ino_t inode_of(int descriptor)
{
    struct stat status;
    ck_assert_int_eq(fstat(descriptor, &status), 0);
    return status.st_ino;
}

TEST(serves_one_build_after_another)
{
    ck_assert_int_eq(compiler_socket(), -1);
    build_program(STORING("1"), "");
    ino_t first = inode_of(compiler_socket());
    expect_build_error(CL_BUILD_PROGRAM_FAILURE, "wrong", "");
    ck_assert_int_eq(result_of(STORING("2"), ""), 2);
    ck_assert_uint_eq(inode_of(compiler_socket()), first);
    ck_assert_int_eq(fcntl(compiler_socket(), F_GETFD), FD_CLOEXEC);
}

TEST_BARE(is_no_child_of_the_host)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    ck_assert_int_eq(pthread_sigmask(SIG_BLOCK, &signals, NULL), 0);
    open_fixture();
    expect_build_error(CL_BUILD_PROGRAM_FAILURE, deaths[0].source, "");
    build_program(STORING("1"), "");

    pid_t child = waitpid(-1, NULL, WNOHANG | __WALL);
    ck_assert(child == -1 && errno == ECHILD);
    ck_assert_int_eq(sigpending(&signals), 0);
    ck_assert(!sigismember(&signals, SIGCHLD));
}

TEST(holds_no_descriptor_of_the_host)
{
    int ends[2];
    ck_assert_int_eq(pipe2(ends, O_NONBLOCK), 0);
    build_program(STORING("1"), "");
    close(ends[1]);
    ck_assert_int_eq(read(ends[0], &(char){0}, 1), 0);
}

TEST(leaves_closed_standard_streams_closed)
{
    close(STDIN_FILENO);
    ck_assert_int_eq(result_of(STORING("1"), ""), 1);
    ck_assert_int_eq(fcntl(STDIN_FILENO, F_GETFD), -1);
}

TEST(leaves_a_descriptor_that_the_host_took_over)
{
    build_program(STORING("1"), "");
    int taken = compiler_socket();
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), 0);
    ck_assert_int_eq(dup2(ends[0], taken), taken);

    ck_assert_int_eq(result_of(STORING("2"), ""), 2);
    ck_assert_uint_eq(inode_of(taken), inode_of(ends[0]));
    ck_assert_int_eq(read(ends[1], &(char){0}, 1), -1);
}

TEST(is_not_shared_with_a_forked_child)
{
    build_program(STORING("1"), "");
    int parent_socket = compiler_socket();
    cl_program program = make_program(STORING("2"));
    pid_t child = fork();
    if (child == 0)
        _exit(fcntl(parent_socket, F_GETFD) != -1 || clBuildProgram(program, 0, NULL, "", NULL, NULL));
    ck_assert_int_eq(result_of(STORING("3"), ""), 3);
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

struct builder {
    pthread_t thread;
    cl_program program;
    char options[16];
    cl_int error;
};

static void *build(void *argument)
{
    struct builder *builder = argument;
    builder->error = clBuildProgram(builder->program, 0, NULL, builder->options, NULL, NULL);
    return NULL;
}

TEST(builds_for_more_threads_than_it_has_processes)
{
    struct builder builders[10];
    for (size_t i = 0; i < JET_COUNT(builders); i++) {
        builders[i].program = make_program(STORING("X"));
        snprintf(builders[i].options, sizeof builders[i].options, "-DX=%zu", i);
        ck_assert_int_eq(pthread_create(&builders[i].thread, NULL, build, &builders[i]), 0);
    }
    for (size_t i = 0; i < JET_COUNT(builders); i++) {
        ck_assert_int_eq(pthread_join(builders[i].thread, NULL), 0);
        EXPECT_OK(builders[i].error);
        ck_assert_int_eq(result_of_program(builders[i].program), i);
    }
}

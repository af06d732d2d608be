/* A thread is in the middle of a call when another forks or cancels it, or its compiler is stopped. */
#include "case.h"

#include "../api/compiler/common.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>

static cl_program program;

/* These two call nothing of Check's, which would let a cancellation act. Later use shows their results. */
static void *build(void *unused)
{
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    return unused;
}

static void *launch_once(void *kernel)
{
    clEnqueueTask(fixture.queue, kernel, 0, NULL, NULL);
    return NULL;
}

static cl_kernel kernel_with_argument(void)
{
    cl_kernel kernel = make_kernel(program, "k");
    SET_ARGS(kernel, ARG(make_buffer(sizeof(cl_int), NULL)));
    return kernel;
}

/* Returns once the thread waits for a compiler that has been stopped. */
static pthread_t start_and_hold(bool is_launch, pid_t *compiler)
{
    program = make_program(STORING("7"));
    if (is_launch)
        build(NULL);
    *compiler = start_compiler();
    ck_assert_int_eq(kill(*compiler, SIGSTOP), 0);
    ck_assert_int_eq(waitpid(*compiler, NULL, WUNTRACED), *compiler);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, is_launch ? launch_once : build,
                                    is_launch ? kernel_with_argument() : NULL),
                     0);
    /* The library wakes it just before the request, and again a second later. */
    ck_assert_int_eq(waitpid(*compiler, NULL, WCONTINUED), *compiler);
    ck_assert_int_eq(kill(*compiler, SIGSTOP), 0);
    return thread;
}

static int use_program(int is_built)
{
    fixture.queue = make_queue(0);
    if (!is_built)
        build(NULL);
    return result_of_program(program);
}

TEST_LOOP(a_child_builds_or_launches_what_another_thread_was_at, 2)
{
    pid_t compiler;
    pthread_t thread = start_and_hold(iteration, &compiler);
    expect_exit(start_child(use_program, iteration), 7);
    /* Nobody but the library lets the compiler go on. */
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    ck_assert_int_eq(result_of_program(program), 7);
}

TEST_LOOP(a_cancelled_thread_leaves_the_program_usable, 2)
{
    pid_t compiler;
    pthread_t thread = start_and_hold(iteration, &compiler);
    ck_assert_int_eq(pthread_cancel(thread), 0);
    ck_assert_int_eq(kill(compiler, SIGCONT), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    ck_assert_int_eq(use_program(iteration), 7);
}

static atomic_bool stops;
static cl_mem mapped;

static int take_each_lock(int unused)
{
    cl_command_queue queue = clCreateCommandQueue(fixture.context, fixture.device, 0, NULL);
    void *pointer = clEnqueueMapBuffer(queue, mapped, CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL, NULL, NULL);
    EXPECT_OK(clEnqueueUnmapMemObject(queue, mapped, pointer, 0, NULL, NULL));
    clSVMFree(fixture.context, clSVMAlloc(fixture.context, CL_MEM_READ_WRITE, 4, 0));
    EXPECT_OK(clReleaseKernel(clCreateKernel(program, "k", NULL)));
    EXPECT_OK(clReleaseCommandQueue(queue));
    return unused;
}

static void *keep_taking_locks(void *unused)
{
    while (!stops)
        take_each_lock(0);
    return unused;
}

TEST(a_child_finds_no_lock_held)
{
    program = build_program(STORING("7"), "");
    mapped = make_buffer(4, NULL);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, keep_taking_locks, NULL), 0);
    for (int i = 0; i < 100; i++) {
        pid_t child = fork();
        if (child == 0)
            _exit(take_each_lock(0));
        expect_exit(child, 0);
    }
    stops = true;
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
}

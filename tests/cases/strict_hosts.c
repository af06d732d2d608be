/* Hosts with small stacks, large thread-local variables, a wide stdout, or rules on what a process may do. */
#include "case.h"

#include "support/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <wchar.h>

/* More than the stack of one of the library's threads. The C library takes it out of every stack. */
static _Thread_local char ballast[20 << 20] __attribute__((used));

static void run_with_stack(size_t size, void *(*function)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_t thread;
    ck_assert(pthread_attr_init(&attributes) == 0 &&
              pthread_attr_setstacksize(&attributes, sizeof ballast + size) == 0 &&
              pthread_attr_setguardsize(&attributes, 4 << 20) == 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, function, argument), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
}

static void *run_whole_job(void *unused)
{
    use_opencl(1);
    return unused;
}

TEST_BARE(a_whole_job_runs_on_a_small_stack)
{
    run_with_stack(32 << 10, run_whole_job, NULL);
}

static void *launch_two(void *kernel)
{
    launch(kernel, 2, 0);
    return NULL;
}

TEST(a_kernel_without_loops_keeps_its_large_frame_off_a_small_stack)
{
    enum {
        VALUES = 400,
        LANES = 16,
    };
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "kernel void k(volatile global long16 *o) { if (get_global_id(0)) return;");
    for (int i = 0; i < VALUES; i++)
        jet_bytes_printf(&source, "long16 v%d = o[%d];", i, i);
    for (int i = 0; i < VALUES; i++)
        jet_bytes_printf(&source, "o[%d] = v%d;", i, VALUES - 1 - i);
    jet_bytes_printf(&source, "}");
    static cl_long values[VALUES * LANES], reversed[VALUES * LANES];
    for (int i = 0; i < VALUES * LANES; i++)
        reversed[(VALUES - 1 - i / LANES) * LANES + i % LANES] = values[i] = i;

    ck_assert_int_eq(setenv("JETCL_WIDTH", "1", true), 0);
    cl_kernel kernel = build_kernel(source.data, "");
    cl_mem buffer = make_buffer(sizeof values, values);
    SET_ARGS(kernel, ARG(buffer));
    run_with_stack(48 << 10, launch_two, kernel);
    EXPECT_ELEMENTS(buffer, reversed, JET_COUNT(reversed));
}

static void CL_CALLBACK note_thread(void *thread)
{
    **(pthread_t **)thread = pthread_self();
}

TEST(workers_start_beside_large_thread_local_variables)
{
    pthread_t runner = pthread_self(), *place = &runner;
    cl_event event;
    EXPECT_OK(clEnqueueNativeKernel(fixture.queue, note_thread, (void *)&place, sizeof(void *), 0, NULL, NULL,
                                    0, NULL, &event));
    while (QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) != CL_COMPLETE)
        usleep(1000);
    ck_assert(!pthread_equal(runner, pthread_self()));
}

/* The kernel prints before the host has made the stream wide, or after. */
TEST_LOOP(printf_goes_beside_wide_output, 2)
{
    cl_kernel kernel = build_kernel("kernel void k() { printf(\"kernel \"); }", "");
    ck_assert_ptr_nonnull(freopen("out", "w", stdout));
    ck_assert(iteration == 0 || wprintf(L"before ") > 0);
    launch(kernel, 1, 1);
    ck_assert(wprintf(L"after") > 0 && fflush(stdout) == 0);
    char text[64] = "";
    ck_assert_int_gt(read(open("out", O_RDONLY), text, sizeof text - 1), 0);
    ck_assert_str_eq(text, iteration ? "before kernel after" : "kernel after");
}

static void confine(struct sock_filter *steps, unsigned short count)
{
    ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ck_assert_int_eq(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){count, steps}), 0);
}

/* As systemd's MemoryDenyWriteExecute does, this refuses to make existing memory executable. */
TEST(runs_under_write_xor_execute)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    confine(steps, JET_COUNT(steps));
    run_small_job(1);
}

/* As QEMU does, this refuses a new process that has another exit signal than SIGCHLD. */
TEST(compiles_where_only_the_usual_clone_works)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 5),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_THREAD, 3, 0),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, CSIGNAL),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SIGCHLD, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    confine(steps, JET_COUNT(steps));
    run_small_job(1);
}

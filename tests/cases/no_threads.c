/* The process may start no thread, as under a container's limit. Commands run on the threads that there are.
 */
#include "case.h"

#include <pthread.h>
#include <sys/resource.h>
#include <ucontext.h>

enum {
    COUNT = 1 << 20,
    NOBODY = 65534,
};

static cl_kernel kernel;
static cl_mem out;
static cl_event gate;

static void *do_nothing(void *argument)
{
    return argument;
}

/* The launch is compiled now, as the compiler could not start later, and waits for the gate. */
static cl_event enqueue_and_forbid_threads(void)
{
    kernel = build_kernel(SOURCE(kernel void k(global uint * out) {
                              local uint last;
                              if (get_local_id(0) == 63)
                                  last = get_global_id(0);
                              barrier(CLK_LOCAL_MEM_FENCE);
                              out[get_global_id(0)] = last;
                          }),
                          "");
    out = make_buffer(COUNT * sizeof(cl_uint), NULL);
    SET_ARGS(kernel, ARG(out));
    gate = CREATE(clCreateUserEvent, fixture.context);
    cl_event event;
    EXPECT_OK(
        clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(COUNT), SIZES(64), 1, &gate, &event));

    /* Root is exempt from the limit. */
    ck_assert(getuid() != 0 || setuid(NOBODY) == 0);
    ck_assert_int_eq(setrlimit(RLIMIT_NPROC, &(struct rlimit){0}), 0);
    ck_assert_int_ne(pthread_create(&(pthread_t){0}, NULL, do_nothing, NULL), 0);
    return event;
}

static void open_gate(void)
{
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

TEST(a_kernel_and_a_large_read_run_and_need_no_wait)
{
    cl_event event = enqueue_and_forbid_threads();
    open_gate();
    ck_assert_int_eq(QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
    cl_uint *expected = allocate(COUNT * sizeof *expected);
    for (cl_uint i = 0; i < COUNT; i++)
        expected[i] = i | 63;
    EXPECT_ELEMENTS(out, expected, COUNT);
}

TEST(a_kernel_that_finds_too_little_stack_is_reported)
{
    static char stack[256 << 10];
    enqueue_and_forbid_threads();
    ucontext_t caller, coroutine;
    ck_assert_int_eq(getcontext(&coroutine), 0);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, open_gate, 0);
    ck_assert_int_eq(swapcontext(&caller, &coroutine), 0);
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, clFinish(fixture.queue));
    EXPECT_CONTAINS(take_messages(), "too little stack");
}

/*
 * Seeded random graphs of commands, which several threads enqueue on shared queues at once. A model of the
 * specification's rules says what each command must follow and whether it must fail.
 */
#include "harness.h"
#include "support/arith.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SEEDS = 40,
    QUEUES = 4, /* the odd ones are out of order */
    THREADS = 3,
    NODES = 600,
    MAX_WAITS = 4,
    POOLED_ITEMS = 32768,
    USER_ERROR = -1234,
};

enum kind {
    USER,
    MARKER,
    BARRIER,
    NATIVE,
    BRIEF_KERNEL,
    POOLED_KERNEL,
    KIND_COUNT,
};

/* Kernels and native kernels write this. */
struct trace {
    atomic_uint items_run;
    atomic_uint first_tick;
    atomic_uint last_tick;
};

struct node {
    enum kind kind;
    int queue;
    cl_uint wait_count;
    int waits[MAX_WAITS];
    bool fails;
    cl_event event;
    atomic_bool enqueued;
    atomic_uint callbacks[CL_SUBMITTED + 1];
    atomic_int final_status;
};

static const char source[] = SOURCE(kernel void k(global uint *clock, global uint *trace, uint items) {
    uint before = atomic_inc(&trace[0]);
    if (before == 0)
        trace[1] = atomic_inc(clock);
    if (before == items - 1)
        trace[2] = atomic_inc(clock);
});

static const cl_uint items_of[KIND_COUNT] = {
    [NATIVE] = 1, [BRIEF_KERNEL] = 1, [POOLED_KERNEL] = POOLED_ITEMS};

static cl_command_queue queues[QUEUES];
static cl_program program;
static struct node nodes[NODES];
static struct trace traces[NODES];
static atomic_uint ticks = 1;
static atomic_int next_node;
static atomic_int callbacks_due;

static int below(unsigned *seed, int limit)
{
    return rand_r(seed) % limit;
}

static cl_int status_of(const struct node *node)
{
    cl_int status;
    EXPECT_OK(clGetEventInfo(node->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

/* Whether `later` must not start before `earlier` has ended. Each queue takes its nodes in their order. */
static bool must_follow(int later, int earlier)
{
    const struct node *a = &nodes[earlier], *b = &nodes[later];
    for (cl_uint i = 0; i < b->wait_count; i++)
        if (b->waits[i] == earlier)
            return true;
    if (a->kind == USER || b->kind == USER || a->queue != b->queue)
        return false;
    bool joins_all = (b->kind == MARKER || b->kind == BARRIER) && b->wait_count == 0;
    return b->queue % 2 == 0 || a->kind == BARRIER || joins_all;
}

static void CL_CALLBACK run_natively(void *arguments)
{
    struct trace *trace = *(struct trace **)arguments;
    trace->items_run++;
    trace->first_tick = ticks++;
    sched_yield();
    trace->last_tick = ticks++;
}

static void CL_CALLBACK count_callback(cl_event event, cl_int status, void *counter)
{
    (void)event, (void)status;
    ++*(atomic_uint *)counter;
    callbacks_due--;
}

static void CL_CALLBACK note_end(cl_event event, cl_int status, void *argument)
{
    struct node *node = argument;
    int index = (int)(node - nodes);
    node->final_status = status;
    for (int earlier = 0; earlier < index; earlier++)
        if (must_follow(index, earlier) && status_of(&nodes[earlier]) > CL_COMPLETE)
            ck_abort_msg("node %d ended before node %d", index, earlier);
    count_callback(event, status, &node->callbacks[CL_COMPLETE]);
}

static void end_user_event(const struct node *node)
{
    EXPECT_OK(clSetUserEventStatus(node->event, node->fails ? USER_ERROR : CL_COMPLETE));
}

static void CL_CALLBACK end_user_event_later(cl_event event, cl_int status, void *node)
{
    (void)event, (void)status;
    end_user_event(node);
}

static cl_int enqueue(int index, cl_kernel kernel, const cl_event *waits)
{
    struct node *node = &nodes[index];
    cl_command_queue queue = queues[node->queue];
    struct trace *trace = &traces[index];
    switch (node->kind) {
    case USER:
        node->event = clCreateUserEvent(fixture.context, NULL);
        return node->event ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    case MARKER:
        return clEnqueueMarkerWithWaitList(queue, node->wait_count, waits, &node->event);
    case BARRIER:
        return clEnqueueBarrierWithWaitList(queue, node->wait_count, waits, &node->event);
    case NATIVE:
        return clEnqueueNativeKernel(queue, run_natively, (void *)&trace, sizeof(void *), 0, NULL, NULL,
                                     node->wait_count, waits, &node->event);
    default:
        EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, (void *)&ticks));
        EXPECT_OK(clSetKernelArgSVMPointer(kernel, 1, trace));
        EXPECT_OK(clSetKernelArg(kernel, 2, sizeof(cl_uint), &items_of[node->kind]));
        return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(items_of[node->kind]), NULL,
                                      node->wait_count, waits, &node->event);
    }
}

static cl_event event_of(int index)
{
    while (!nodes[index].enqueued)
        sched_yield();
    return nodes[index].event;
}

static void add_node(int index, cl_kernel kernel)
{
    struct node *node = &nodes[index];
    cl_event waits[MAX_WAITS];
    for (cl_uint i = 0; i < node->wait_count; i++)
        waits[i] = event_of(node->waits[i]);
    for (int earlier = 0; earlier < index; earlier++)
        if (nodes[earlier].queue == node->queue)
            event_of(earlier);
    EXPECT_OK(enqueue(index, kernel, node->wait_count ? waits : NULL));
    node->enqueued = true;

    callbacks_due += JET_COUNT(node->callbacks);
    EXPECT_OK(clSetEventCallback(node->event, CL_COMPLETE, note_end, node));
    for (cl_int status = CL_RUNNING; status <= CL_SUBMITTED; status++)
        EXPECT_OK(clSetEventCallback(node->event, status, count_callback, &node->callbacks[status]));
}

/* A user event ends from a callback, or when its thread meets another or is about to wait. */
static void *add_nodes(void *seed)
{
    cl_kernel kernel = make_kernel(program, "k");
    const struct node *held = NULL;
    for (int index; (index = next_node++) < NODES;) {
        struct node *node = &nodes[index];
        add_node(index, kernel);
        int action = below(seed, 40);
        if (held && (node->kind == USER || action < 2)) {
            end_user_event(held);
            held = NULL;
        }
        if (node->kind == USER && index > 0 && action % 2)
            EXPECT_OK(clSetEventCallback(event_of(index - 1), CL_COMPLETE, end_user_event_later, node));
        else if (node->kind == USER)
            held = node;
        else if (action == 0)
            EXPECT_OK(clFinish(queues[node->queue]));
        else if (action == 1)
            EXPECT_ERROR(node->fails ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS,
                         clWaitForEvents(1, &node->event));
        if (node->kind != USER && action < 2)
            ck_assert_int_le(status_of(node), CL_COMPLETE);
    }
    if (held)
        end_user_event(held);
    EXPECT_OK(clReleaseKernel(kernel));
    return NULL;
}

static void draw_graph(unsigned *seed)
{
    for (int index = 0; index < NODES; index++) {
        struct node *node = &nodes[index];
        node->kind = below(seed, KIND_COUNT);
        node->queue = below(seed, QUEUES);
        node->fails = node->kind == USER && below(seed, 8) == 0;
        if (node->kind != USER && index > 0 && below(seed, 2))
            node->wait_count = 1 + below(seed, MAX_WAITS);
        for (cl_uint i = 0; i < node->wait_count; i++) {
            node->waits[i] = index - 1 - below(seed, (int)jet_min(index, 20));
            node->fails |= nodes[node->waits[i]].fails;
        }
    }
}

static void check_graph(void)
{
    /* For each node, the last tick of itself and of all that it follows, however indirectly. */
    unsigned latest[NODES] = {0};
    for (int index = 0; index < NODES; index++) {
        const struct node *node = &nodes[index];
        const struct trace *trace = &traces[index];
        for (int earlier = 0; earlier < index; earlier++)
            if (must_follow(index, earlier))
                latest[index] = jet_max(latest[index], latest[earlier]);

        cl_int status = status_of(node);
        bool once = node->callbacks[0] == 1 && node->callbacks[1] == 1 && node->callbacks[2] == 1;
        if (status != node->final_status || (status < 0) != node->fails || !once)
            ck_abort_msg("node %d has status %d; its callback heard %d", index, status, node->final_status);
        if (trace->items_run != (node->fails ? 0 : items_of[node->kind]))
            ck_abort_msg("node %d ran %u work-items", index, trace->items_run);
        if (trace->items_run > 0 && trace->first_tick <= latest[index])
            ck_abort_msg("node %d started at tick %u, before %u", index, trace->first_tick, latest[index]);
        latest[index] = jet_max(latest[index], jet_max(trace->first_tick, trace->last_tick));
    }
}

TEST_LOOP(each_command_runs_once_after_all_that_it_waits_for, SEEDS)
{
    /* The seeds share one compilation. */
    ck_assert_int_eq(chdir(".."), 0);
    ck_assert_int_eq(setenv("XDG_CACHE_HOME", get_current_dir_name(), true), 0);
    program = build_program(source, "");
    for (int i = 0; i < QUEUES; i++)
        queues[i] = make_queue(i % 2 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);

    unsigned seed = iteration, seeds[THREADS];
    draw_graph(&seed);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        seeds[i] = rand_r(&seed);
        ck_assert_int_eq(pthread_create(&threads[i], NULL, add_nodes, &seeds[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);

    /* With no thread waiting, the commands that are left must still run, and without their queues. */
    for (int i = 0; i < QUEUES; i++)
        EXPECT_OK(clReleaseCommandQueue(queues[i]));
    while (callbacks_due > 0)
        usleep(1000);
    check_graph();
    for (int index = 0; index < NODES; index++)
        EXPECT_OK(clReleaseEvent(nodes[index].event));
}

/* The thread that ends a command has more to do once the status shows, and a child lacks that thread. */
TEST(a_child_may_use_a_queue_whose_last_command_has_just_ended)
{
    struct trace *trace = &traces[0];
    for (int round = 0; round < 100; round++) {
        cl_event event;
        EXPECT_OK(clEnqueueNativeKernel(fixture.queue, run_natively, (void *)&trace, sizeof(void *), 0, NULL,
                                        NULL, 0, NULL, &event));
        while (status_of(&(struct node){.event = event}) != CL_COMPLETE)
            continue;
        pid_t child = fork();
        if (child == 0)
            _exit(clEnqueueBarrierWithWaitList(fixture.queue, 1, &event, NULL) || clFinish(fixture.queue));
        int status;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert_int_eq(status, 0);
        EXPECT_OK(clReleaseEvent(event));
    }
}

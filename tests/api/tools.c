/* cl_jetcl_tools. */
#include "harness.h"

#include <jetcl/command_buffer.h>
#include <jetcl/hardware_events.h>
#include <jetcl/tools.h>

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CALL(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(fixture.platform, #name))
#define KIND(name) CL_NOTICE_##name##_JETCL

/* Copies of the notices so far. Only `text` keeps what their pointers led to. */
static struct heard {
    union {
        cl_notice_jetcl notice;
        cl_command_notice_jetcl command;
        cl_program_notice_jetcl program;
        cl_kernel_notice_jetcl kernel;
        cl_graph_notice_jetcl graph;
        cl_node_notice_jetcl node;
    };
    char text[1024];
} heard[256];
static atomic_int heard_count;

static void CL_CALLBACK keep(const cl_notice_jetcl *notice, void *unused)
{
    (void)unused;
    struct heard *copy = &heard[heard_count++];
    memcpy(copy, notice, notice->size);
    CALL(clGetNoticeTextJETCL)(notice, sizeof copy->text, copy->text, NULL);
}

static void CL_CALLBACK count(const cl_notice_jetcl *notice, void *counter)
{
    (void)notice;
    ++*(atomic_int *)counter;
}

static cl_subscription_jetcl subscribe(cl_notice_kind_jetcl kinds, cl_notice_callback_jetcl callback,
                                       void *data)
{
    cl_subscription_jetcl subscription = 0;
    EXPECT_OK(CALL(clSubscribeJETCL)(fixture.platform, kinds, callback, data, &subscription));
    return subscription;
}

static cl_int unsubscribe(cl_subscription_jetcl subscription)
{
    return CALL(clUnsubscribeJETCL)(fixture.platform, subscription);
}

static cl_ulong id_of(void *object)
{
    cl_ulong id = 0;
    EXPECT_OK(CALL(clGetObjectIdJETCL)(object, &id));
    return id;
}

static cl_ulong now(void)
{
    cl_ulong time;
    EXPECT_OK(clGetHostTimer(fixture.device, &time));
    return time;
}

static void mark(cl_command_queue queue)
{
    clEnqueueMarkerWithWaitList(queue, 0, NULL, NULL);
    clFinish(queue);
}

static cl_kernel counting_kernel(void)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void add(global int *x, int n) {
                                        for (int i = 0; i < n; i++)
                                            x[get_global_id(0)] += x[get_global_id(0)] >> 1;
                                    }),
                                    "");
    cl_mem x = make_buffer(4096 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(x), ARG(100));
    return kernel;
}

#define EXPECT_TEXT(index, ...)                                                                              \
    do {                                                                                                     \
        char part[1024];                                                                                     \
        snprintf(part, sizeof part, __VA_ARGS__);                                                            \
        EXPECT_CONTAINS(heard[index].text, part);                                                            \
    } while (0)

TEST(is_listed_with_the_headers_version)
{
    cl_name_version list[128] = {0};
    EXPECT_OK(
        clGetPlatformInfo(fixture.platform, CL_PLATFORM_EXTENSIONS_WITH_VERSION, sizeof list, list, NULL));
    cl_version version = 0;
    for (size_t i = 0; i < 128; i++)
        if (strcmp(list[i].name, CL_JETCL_TOOLS_EXTENSION_NAME) == 0)
            version = list[i].version;
    ck_assert_uint_eq(version, CL_JETCL_TOOLS_EXTENSION_VERSION);
}

TEST(refuses_bad_arguments)
{
    clSubscribeJETCL_fn start = CALL(clSubscribeJETCL);
    EXPECT_ERROR(CL_INVALID_PLATFORM, start(NULL, KIND(ALL), keep, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, start(fixture.platform, 0, keep, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, start(fixture.platform, 1ULL << 40, keep, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, start(fixture.platform, KIND(ALL), NULL, NULL, NULL));

    cl_subscription_jetcl old = subscribe(KIND(ALL), keep, NULL);
    EXPECT_ERROR(CL_INVALID_PLATFORM, CALL(clUnsubscribeJETCL)(NULL, old));
    EXPECT_OK(unsubscribe(old));
    EXPECT_ERROR(CL_INVALID_VALUE, unsubscribe(0));
    subscribe(KIND(ALL), keep, NULL);
    EXPECT_ERROR(CL_INVALID_VALUE, unsubscribe(old));

    cl_ulong id;
    EXPECT_ERROR(CL_INVALID_VALUE, CALL(clGetObjectIdJETCL)(NULL, &id));
    EXPECT_ERROR(CL_INVALID_VALUE, CALL(clGetObjectIdJETCL)(fixture.context, &id));
    EXPECT_ERROR(CL_INVALID_VALUE, CALL(clGetObjectIdJETCL)(fixture.queue, NULL));
    EXPECT_ERROR(CL_INVALID_COMMAND_BUFFER_KHR,
                 CALL(clGetCommandBufferDotJETCL)((void *)fixture.queue, 0, NULL, NULL));
}

TEST(ids_are_stable_and_never_used_again)
{
    cl_ulong first = id_of(fixture.queue), last = first;
    for (int i = 0; i < 10; i++) {
        cl_command_queue queue = make_queue(0);
        ck_assert_uint_gt(id_of(queue), last);
        last = id_of(queue);
        EXPECT_OK(clReleaseCommandQueue(queue));
    }
    ck_assert_uint_eq(id_of(fixture.queue), first);
    ck_assert_uint_ne(id_of(fixture.device), 0);
}

TEST(follows_a_kernel_from_enqueue_to_end)
{
    cl_kernel kernel = counting_kernel();
    subscribe(KIND(COMMAND_ENQUEUED) | KIND(COMMAND_STARTED) | KIND(COMMAND_ENDED), keep, NULL);
    cl_event event;
    cl_ulong earlier = now();
    EXPECT_OK(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(4096), NULL, 0, NULL, &event));
    EXPECT_OK(clWaitForEvents(1, &event));

    ck_assert_int_eq(heard_count, 3);
    const cl_notice_kind_jetcl kinds[] = {KIND(COMMAND_ENQUEUED), KIND(COMMAND_STARTED), KIND(COMMAND_ENDED)};
    const cl_int statuses[] = {CL_QUEUED, CL_RUNNING, CL_COMPLETE};
    for (int i = 0; i < 3; i++) {
        ck_assert_uint_eq(heard[i].notice.kind, kinds[i]);
        ck_assert_uint_eq(heard[i].notice.size, sizeof(cl_command_notice_jetcl));
        ck_assert_int_eq(heard[i].command.status, statuses[i]);
        ck_assert_uint_ge(heard[i].notice.time, earlier);
        earlier = heard[i].notice.time;
        EXPECT_TEXT(i, ": device=%lu queue=%lu command=%lu type=NDRANGE_KERNEL kernel=\"add\" width=",
                    id_of(fixture.device), id_of(fixture.queue), id_of(event));
    }
    ck_assert_uint_le(earlier, now());
    ck_assert_uint_eq(heard[2].command.start_time, heard[1].notice.time);
}

TEST(tells_of_each_threads_share)
{
    cl_kernel kernel = counting_kernel();
    subscribe(KIND(COMMAND_WORKED_ON) | KIND(COMMAND_ENDED), keep, NULL);
    launch(kernel, 4096, 0);
    int last = heard_count - 1;
    ck_assert_int_ge(last, 1);
    for (int i = 0; i < last; i++) {
        ck_assert_uint_eq(heard[i].notice.kind, KIND(COMMAND_WORKED_ON));
        ck_assert_uint_eq(heard[i].command.command_id, heard[last].command.command_id);
        ck_assert_uint_le(heard[i].notice.time, heard[last].notice.time);
    }
    ck_assert_uint_lt(heard[last].command.start_time, heard[last].notice.time);
}

TEST(lists_a_long_wait_list_without_its_user_events)
{
    subscribe(KIND(COMMAND_ENQUEUED), keep, NULL);
    cl_event events[41] = {CREATE(clCreateUserEvent, fixture.context)};
    for (int i = 1; i < 41; i++)
        EXPECT_OK(clEnqueueMarkerWithWaitList(fixture.queue, 0, NULL, &events[i]));
    EXPECT_OK(clEnqueueBarrierWithWaitList(fixture.queue, 41, events, NULL));
    ck_assert_uint_eq(heard[40].command.num_dependencies, 40);
    EXPECT_TEXT(40, "type=BARRIER after=%lu,%lu,", id_of(events[1]), id_of(events[2]));
}

TEST(a_command_whose_wait_list_fails_ends_without_starting)
{
    subscribe(KIND(COMMAND_STARTED) | KIND(COMMAND_ENDED), keep, NULL);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    EXPECT_OK(clEnqueueMarkerWithWaitList(fixture.queue, 1, &gate, NULL));
    EXPECT_OK(clSetUserEventStatus(gate, -1));
    ck_assert_int_eq(heard_count, 1);
    ck_assert_int_eq(heard[0].command.status, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_uint_eq(heard[0].command.start_time, heard[0].notice.time);
}

TEST(tells_of_builds_that_succeed_and_fail)
{
    subscribe(KIND(PROGRAM_BUILT), keep, NULL);
    cl_program program = build_program("kernel void k() {}", "-DA=1");
    EXPECT_ERROR(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(make_program("wrong"), 0, NULL, NULL, NULL, NULL));
    ck_assert_int_eq(heard_count, 2);
    ck_assert_ptr_eq(heard[0].program.program, program);
    EXPECT_TEXT(0, "program built: device=%lu options=\"-DA=1\" status=0 ns=", id_of(fixture.device));
    EXPECT_TEXT(1, "options=\"\" status=-11");
}

TEST(a_kernel_is_compiled_once_and_then_found_in_the_cache)
{
    setenv("JETCL_WIDTH", "4", true);
    subscribe(KIND(KERNEL_COMPILED) | KIND(KERNEL_FOUND_IN_CACHE), keep, NULL);
    for (int i = 0; i < 2; i++) {
        cl_kernel kernel = counting_kernel();
        launch(kernel, 64, 0);
        launch(kernel, 64, 0);
    }
    ck_assert_int_eq(heard_count, 2);
    ck_assert_uint_eq(heard[0].notice.kind, KIND(KERNEL_COMPILED));
    ck_assert_uint_eq(heard[1].notice.kind, KIND(KERNEL_FOUND_IN_CACHE));
    for (int i = 0; i < 2; i++)
        EXPECT_TEXT(i, "kernel=\"add\" width=4 events=global-read,global-write ns=");
}

TEST(follows_a_graph_from_creation_to_its_nodes_runs)
{
    cl_kernel kernel = counting_kernel();
    cl_command_queue queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    subscribe(KIND(ALL) & ~(KIND(KERNEL_COMPILED) | KIND(COMMAND_WORKED_ON) | KIND(COMMAND_STARTED)), keep,
              NULL);
    cl_command_buffer_khr graph = CREATE(CALL(clCreateCommandBufferKHR), 1, &queue, NULL);
    for (size_t i = 0; i < 2; i++)
        EXPECT_OK(CALL(clCommandNDRangeKernelKHR)(graph, NULL, NULL, kernel, 1, SIZES(i * 64), SIZES(64),
                                                  NULL, 0, NULL, NULL, NULL));
    EXPECT_OK(CALL(clCommandBarrierWithWaitListKHR)(graph, NULL, NULL, 0, NULL, NULL, NULL));

    char dot[1024];
    size_t size;
    EXPECT_OK(CALL(clGetCommandBufferDotJETCL)(graph, sizeof dot, dot, &size));
    ck_assert_uint_eq(size, strlen(dot) + 1);
    EXPECT_CONTAINS(dot, "label=\"2: add\"");
    EXPECT_CONTAINS(dot, "label=\"3: BARRIER\"];\n    1 -> 3;\n    2 -> 3;\n}\n");
    EXPECT_ERROR(CL_INVALID_VALUE, CALL(clGetCommandBufferDotJETCL)(graph, size - 1, dot, NULL));

    cl_event run;
    EXPECT_OK(CALL(clFinalizeCommandBufferKHR)(graph));
    EXPECT_OK(CALL(clEnqueueCommandBufferKHR)(0, NULL, graph, 0, NULL, &run));
    EXPECT_OK(clWaitForEvents(1, &run));

    ck_assert_int_eq(heard_count, 14);
    for (int i = 0; i < heard_count; i++)
        EXPECT_TEXT(i, ": device=%lu queue=%lu graph=%lu", id_of(fixture.device), id_of(queue), id_of(graph));
    const cl_notice_kind_jetcl kinds[] = {KIND(GRAPH_CREATED),      KIND(NODE_ADDED),
                                          KIND(NODE_ADDED),         KIND(AGGREGATE_NODE_ADDED),
                                          KIND(GRAPH_INSTANTIATED), KIND(GRAPH_SUBMITTED)};
    for (int i = 0; i < 6; i++)
        ck_assert_uint_eq(heard[i].notice.kind, kinds[i]);
    EXPECT_TEXT(2, "node=2 type=NDRANGE_KERNEL kernel=\"add\"");
    EXPECT_TEXT(3, "node=3 type=BARRIER after=1,2");
    EXPECT_TEXT(5, "command=%lu nodes=3", id_of(run));
    EXPECT_TEXT(8, "submission=%lu type=BARRIER after=%lu,%lu", id_of(run), heard[6].command.command_id,
                heard[7].command.command_id);
    EXPECT_TEXT(12, "node=3 command=%lu", heard[8].command.command_id);
    EXPECT_TEXT(13, "command=%lu type=COMMAND_BUFFER_KHR status=0", id_of(run));
}

TEST(an_in_order_graph_has_predecessors_but_its_runs_list_no_dependencies)
{
    subscribe(KIND(AGGREGATE_NODE_ADDED) | KIND(COMMAND_ENQUEUED), keep, NULL);
    cl_command_buffer_khr graph = CREATE(CALL(clCreateCommandBufferKHR), 1, &fixture.queue, NULL);
    for (int i = 0; i < 2; i++)
        EXPECT_OK(CALL(clCommandBarrierWithWaitListKHR)(graph, NULL, NULL, 0, NULL, NULL, NULL));
    EXPECT_OK(CALL(clFinalizeCommandBufferKHR)(graph));
    EXPECT_OK(CALL(clEnqueueCommandBufferKHR)(0, NULL, graph, 0, NULL, NULL));
    EXPECT_TEXT(1, "node=2 type=BARRIER after=1");
    ck_assert_uint_eq(heard[3].notice.node_id, 2);
    ck_assert_uint_eq(heard[3].command.num_dependencies, 0);
}

TEST(prints_any_name_on_one_line)
{
    clGetNoticeTextJETCL_fn print = CALL(clGetNoticeTextJETCL);
    cl_kernel_notice_jetcl record = {
        .notice = {.kind = KIND(KERNEL_COMPILED), .size = sizeof record},
        .kernel_name = "\"\\\n\x7f\xc2\x85 \xc3\xa9\xe2\x82\xac \x80 \xc0\xaf \xf4\x90\x80\x80 \xe2\x82",
        .hardware_events = CL_HARDWARE_EVENT_SET_JETCL(GATHER) | CL_HARDWARE_EVENT_SET_JETCL(PRINTF),
    };
    char *text = QUERY_STRING(print, &record.notice);
    ck_assert_str_eq(text,
                     "kernel compiled: kernel=\"\\\"\\\\\\u000a\\u007f\\u0085 \xc3\xa9\xe2\x82\xac \\ufffd "
                     "\\ufffd\\ufffd \\ufffd\\ufffd\\ufffd\\ufffd \\ufffd\\ufffd\" events=gather,printf");

    EXPECT_ERROR(CL_INVALID_VALUE, print(&record.notice, strlen(text), text, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, print(NULL, 0, NULL, NULL));
    record.notice.size--;
    EXPECT_ERROR(CL_INVALID_VALUE, print(&record.notice, 0, NULL, NULL));
    record.notice = (cl_notice_jetcl){.kind = 3, .size = sizeof record};
    EXPECT_ERROR(CL_INVALID_VALUE, print(&record.notice, 0, NULL, NULL));
}

TEST(each_subscriber_hears_its_kinds_until_it_leaves)
{
    static atomic_int counts[100];
    cl_subscription_jetcl subscriptions[100];
    for (int i = 0; i < 100; i++)
        subscriptions[i] = subscribe(i % 2 ? KIND(ALL) : KIND(COMMAND_ENDED), count, &counts[i]);
    mark(fixture.queue);
    for (int i = 0; i < 50; i++)
        EXPECT_OK(unsubscribe(subscriptions[i]));
    mark(fixture.queue);
    for (int i = 0; i < 100; i++)
        ck_assert_int_eq(counts[i], (i % 2 ? 3 : 1) * (i < 50 ? 1 : 2));
}

TEST(a_command_is_unwatched_if_nobody_was_subscribed)
{
    EXPECT_OK(unsubscribe(subscribe(KIND(ALL), keep, NULL)));
    cl_event gate = CREATE(clCreateUserEvent, fixture.context), marker;
    EXPECT_OK(clEnqueueMarkerWithWaitList(fixture.queue, 1, &gate, &marker));
    subscribe(KIND(ALL), keep, NULL);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_uint_eq(id_of(marker), 0);
    ck_assert_int_eq(heard_count, 0);
}

static cl_subscription_jetcl own_subscription;

static void CL_CALLBACK hand_over(const cl_notice_jetcl *notice, void *counter)
{
    count(notice, counter);
    subscribe(KIND(COMMAND_ENDED), keep, NULL);
    EXPECT_OK(unsubscribe(own_subscription));
    errno = EDOM;
}

TEST(a_callback_may_subscribe_and_unsubscribe)
{
    atomic_int calls = 0;
    own_subscription = subscribe(KIND(ALL), hand_over, &calls);
    mark(fixture.queue);
    ck_assert_int_ne(errno, EDOM);
    ck_assert_int_eq(calls, 1);
    ck_assert_int_eq(heard_count, 1);
}

static atomic_int inside;
static atomic_bool may_leave;

static void CL_CALLBACK linger(const cl_notice_jetcl *notice, void *unused)
{
    (void)notice, (void)unused;
    inside++;
    while (!may_leave)
        sched_yield();
    usleep(20000);
    inside--;
}

static void *mark_once(void *queue)
{
    mark(queue);
    return NULL;
}

static pthread_t start_lingering(void)
{
    own_subscription = subscribe(KIND(COMMAND_ENQUEUED), linger, NULL);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, mark_once, make_queue(0)), 0);
    while (!inside)
        sched_yield();
    return thread;
}

TEST(unsubscribing_waits_for_other_threads)
{
    pthread_t thread = start_lingering();
    may_leave = true;
    EXPECT_OK(unsubscribe(own_subscription));
    ck_assert_int_eq(inside, 0);
    pthread_join(thread, NULL);
}

TEST(a_forked_child_keeps_subscriptions_and_waits_for_no_lost_thread)
{
    pthread_t thread = start_lingering();
    subscribe(KIND(COMMAND_ENDED), keep, NULL);
    pid_t child = fork();
    if (child == 0) {
        cl_int error = unsubscribe(own_subscription);
        mark(fixture.queue);
        _exit(error != CL_SUCCESS || heard_count != 1);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    may_leave = true;
    pthread_join(thread, NULL);
}

static cl_subscription_jetcl rivals[2];
static pthread_barrier_t both_inside;

static void CL_CALLBACK end_rival(const cl_notice_jetcl *notice, void *rival)
{
    (void)notice;
    pthread_barrier_wait(&both_inside);
    if (unsubscribe(*(cl_subscription_jetcl *)rival) == CL_SUCCESS)
        heard_count++;
}

TEST(two_callbacks_may_end_each_others_subscription)
{
    pthread_barrier_init(&both_inside, NULL, 2);
    rivals[0] = subscribe(KIND(COMMAND_ENQUEUED), end_rival, &rivals[1]);
    rivals[1] = subscribe(KIND(GRAPH_CREATED), end_rival, &rivals[0]);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, mark_once, make_queue(0)), 0);
    CREATE(CALL(clCreateCommandBufferKHR), 1, &fixture.queue, NULL);
    pthread_join(thread, NULL);
    ck_assert_int_eq(heard_count, 2);
}

/* Returns NULL unless a callback ran after its subscription had ended. */
static void *come_and_go(void *queue)
{
    for (int i = 0; i < 1000; i++) {
        atomic_int calls = 0;
        cl_subscription_jetcl subscription;
        CALL(clSubscribeJETCL)(fixture.platform, KIND(ALL), count, &calls, &subscription);
        mark(queue);
        unsubscribe(subscription);
        int at_the_end = calls;
        mark(queue);
        if (at_the_end < 3 || calls != at_the_end)
            return queue;
    }
    return NULL;
}

TEST(threads_subscribe_and_leave_while_others_enqueue)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, come_and_go, make_queue(0)), 0);
    for (int i = 0; i < 4; i++) {
        void *failure;
        pthread_join(threads[i], &failure);
        ck_assert_ptr_null(failure);
    }
}

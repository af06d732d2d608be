/* cl_khr_semaphore. */
#include "graphs/common.h"

#include <jetcl/cl_3_1.h>
#include <jetcl/tools.h>
#include <pthread.h>

#define BINARY CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR
#define ONLY_FOR(device)                                                                                     \
    CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR, (cl_properties)(device), CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR
#define INFO(type, semaphore, name) QUERY(type, KHR(clGetSemaphoreInfo), semaphore, CL_SEMAPHORE_##name##_KHR)

static cl_semaphore_khr make_semaphore(void)
{
    return CREATE(KHR(clCreateSemaphoreWithProperties), fixture.context, PROPERTIES(BINARY));
}

/* In these two, `gate` is an event to wait for, or NULL. */
static cl_event signal_after(cl_command_queue queue, cl_semaphore_khr semaphore, cl_event gate)
{
    cl_event event;
    EXPECT_OK(KHR(clEnqueueSignalSemaphores)(queue, 1, &semaphore, NULL, gate != NULL, gate ? &gate : NULL,
                                             &event));
    return event;
}

static cl_event wait_after(cl_command_queue queue, cl_semaphore_khr semaphore, cl_event gate)
{
    cl_event event;
    EXPECT_OK(
        KHR(clEnqueueWaitSemaphores)(queue, 1, &semaphore, NULL, gate != NULL, gate ? &gate : NULL, &event));
    return event;
}

static cl_int status_of(cl_event event)
{
    return QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static cl_command_buffer_khr record_append(cl_command_queue queue, cl_mem x, int digit)
{
    cl_kernel append = build_append();
    SET_ARGS(append, ARG(x), ARG(digit));
    cl_command_buffer_khr graph = make_command_buffer(queue, 0);
    record_launch(graph, append, 1);
    finalize(graph);
    return graph;
}

TEST_LOOP(orders_graphs_of_two_queues_whichever_is_enqueued_first, 2)
{
    cl_command_queue consumer = make_queue(0);
    cl_semaphore_khr semaphore = make_semaphore();
    cl_event gate = CREATE(clCreateUserEvent, fixture.context), waited = NULL;
    cl_mem x = make_buffer(sizeof(int), NULL);
    for (int step = 0; step < 2; step++) {
        if (step == iteration) {
            submit(record_append(fixture.queue, x, 1), NULL, gate);
            signal_after(fixture.queue, semaphore, NULL);
        } else {
            waited = wait_after(consumer, semaphore, NULL);
            submit(record_append(consumer, x, 2), NULL, NULL);
        }
    }
    EXPECT_OK(KHR(clReleaseSemaphore)(semaphore));
    ck_assert_int_eq(status_of(waited), CL_QUEUED);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFinish(consumer));
    EXPECT_BUFFER(x, int, 12);
    ck_assert_uint_eq(QUERY(cl_command_type, clGetEventInfo, waited, CL_EVENT_COMMAND_TYPE),
                      CL_COMMAND_SEMAPHORE_WAIT_KHR);
}

TEST(a_wait_needs_all_of_its_semaphores)
{
    cl_semaphore_khr both[] = {make_semaphore(), make_semaphore()};
    cl_event waited;
    signal_after(fixture.queue, both[1], NULL);
    EXPECT_OK(KHR(clEnqueueWaitSemaphores)(make_queue(0), 2, both, NULL, 0, NULL, &waited));
    ck_assert_int_eq(status_of(waited), CL_QUEUED);
    signal_after(fixture.queue, both[0], NULL);
    expect_completion(waited);
}

TEST(is_signaled_from_its_signal_until_its_wait_has_run)
{
    cl_semaphore_khr semaphore = make_semaphore();
    cl_event gates[] = {CREATE(clCreateUserEvent, fixture.context),
                        CREATE(clCreateUserEvent, fixture.context)};
    signal_after(fixture.queue, semaphore, gates[0]);
    wait_after(fixture.queue, semaphore, gates[1]);
    for (int i = 0; i < 2; i++) {
        ck_assert_uint_eq(INFO(cl_semaphore_payload_khr, semaphore, PAYLOAD), i);
        EXPECT_OK(clSetUserEventStatus(gates[i], CL_COMPLETE));
    }
    EXPECT_OK(clFinish(fixture.queue));
    ck_assert_uint_eq(INFO(cl_semaphore_payload_khr, semaphore, PAYLOAD), 0);
}

TEST(a_failed_signal_fails_its_wait_and_no_later_one)
{
    cl_semaphore_khr semaphore = make_semaphore();
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    signal_after(fixture.queue, semaphore, gate);
    cl_event waited = wait_after(make_queue(0), semaphore, NULL);
    EXPECT_OK(clSetUserEventStatus(gate, -1));
    ck_assert_int_eq(status_of(waited), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    signal_after(fixture.queue, semaphore, NULL);
    ck_assert_uint_eq(INFO(cl_semaphore_payload_khr, semaphore, PAYLOAD), 1);
    expect_completion(wait_after(fixture.queue, semaphore, NULL));
}

enum {
    TURNS = 500,
};

struct player {
    cl_command_queue queue;
    cl_semaphore_khr own, other;
    int number;
    int *count;
};

/* Counts only the turns that come in their order. */
static void CL_CALLBACK take_turn(void *argument)
{
    const struct player *player = argument;
    *player->count += *player->count % 2 == player->number;
}

static void *play(void *argument)
{
    struct player *player = argument;
    for (int turn = 0; turn < TURNS; turn++) {
        wait_after(player->queue, player->own, NULL);
        EXPECT_OK(clEnqueueNativeKernel(player->queue, take_turn, player, sizeof *player, 0, NULL, NULL, 0,
                                        NULL, NULL));
        signal_after(player->queue, player->other, NULL);
    }
    EXPECT_OK(clFinish(player->queue));
    return NULL;
}

TEST(two_threads_take_turns)
{
    int count = 0;
    struct player first = {fixture.queue, make_semaphore(), make_semaphore(), 0, &count};
    struct player second = {make_queue(0), first.other, first.own, 1, &count};
    signal_after(fixture.queue, first.own, NULL);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, play, &second), 0);
    play(&first);
    pthread_join(thread, NULL);
    ck_assert_int_eq(count, 2 * TURNS);
}

TEST(lets_go_of_a_signal_that_nobody_waits_for)
{
    cl_semaphore_khr semaphore = make_semaphore();
    cl_event signaled = signal_after(fixture.queue, semaphore, NULL);
    EXPECT_OK(KHR(clReleaseSemaphore)(semaphore));
    ck_assert_uint_eq(QUERY(cl_uint, clGetEventInfo, signaled, CL_EVENT_REFERENCE_COUNT), 1);
}

static void CL_CALLBACK keep_text(const cl_notice_jetcl *notice, void *text)
{
    EXPECT_OK(EXTENSION(clGetNoticeTextJETCL)(notice, 200, text, NULL));
}

TEST(tells_tools_which_signal_a_wait_follows)
{
    char text[200];
    cl_subscription_jetcl subscription;
    EXPECT_OK(EXTENSION(clSubscribeJETCL)(fixture.platform, CL_NOTICE_COMMAND_ENQUEUED_JETCL, keep_text, text,
                                          &subscription));
    cl_semaphore_khr semaphore = make_semaphore();
    signal_after(fixture.queue, semaphore, NULL);
    EXPECT_CONTAINS(text, "type=SEMAPHORE_SIGNAL_KHR");
    expect_completion(wait_after(make_queue(0), semaphore, NULL));
    EXPECT_CONTAINS(text, "type=SEMAPHORE_WAIT_KHR after=");
}

TEST(answers_queries)
{
    const cl_properties given[] = {ONLY_FOR(fixture.device), BINARY, 0};
    cl_semaphore_khr semaphore = CREATE(KHR(clCreateSemaphoreWithProperties), fixture.context, given);
    EXPECT_OK(KHR(clRetainSemaphore)(semaphore));
    ck_assert_uint_eq(INFO(cl_uint, semaphore, REFERENCE_COUNT), 2);
    ck_assert_ptr_eq(INFO(cl_context, semaphore, CONTEXT), fixture.context);
    ck_assert_ptr_eq(INFO(cl_device_id, semaphore, DEVICE_HANDLE_LIST), fixture.device);
    ck_assert_mem_eq(QUERY_STRING(KHR(clGetSemaphoreInfo), semaphore, CL_SEMAPHORE_PROPERTIES_KHR), given,
                     sizeof given);
    ck_assert_uint_eq(QUERY(cl_uint, clGetPlatformInfo, fixture.platform, CL_PLATFORM_SEMAPHORE_TYPES_KHR),
                      INFO(cl_uint, semaphore, TYPE));
    ck_assert_uint_eq(QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_SEMAPHORE_TYPES_KHR),
                      CL_SEMAPHORE_TYPE_BINARY_KHR);
}

TEST(refuses_bad_arguments)
{
    clCreateSemaphoreWithPropertiesKHR_fn create = KHR(clCreateSemaphoreWithProperties);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, create, fixture.context, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, create, fixture.context, PROPERTIES(BINARY, BINARY));
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, create, fixture.context, PROPERTIES(CL_SEMAPHORE_TYPE_KHR, 2));
    EXPECT_CREATE_ERROR(CL_INVALID_DEVICE, create, fixture.context,
                        PROPERTIES(BINARY, ONLY_FOR(fixture.queue)));

    cl_context other = CREATE(clCreateContext, NULL, 1, &fixture.device, NULL, NULL);
    cl_semaphore_khr list[] = {make_semaphore(), NULL, CREATE(create, other, PROPERTIES(BINARY))};
    cl_event failed = CREATE(clCreateUserEvent, fixture.context);
    EXPECT_OK(clSetUserEventStatus(failed, -1));
    clEnqueueSignalSemaphoresKHR_fn enqueue = KHR(clEnqueueSignalSemaphores);
    EXPECT_REFUSAL(CL_INVALID_VALUE, "empty", enqueue(fixture.queue, 0, list, NULL, 0, NULL, NULL));
    EXPECT_REFUSAL(CL_INVALID_SEMAPHORE_KHR, "not a semaphore",
                   enqueue(fixture.queue, 2, list, NULL, 0, NULL, NULL));
    EXPECT_REFUSAL(CL_INVALID_CONTEXT, "contexts", enqueue(fixture.queue, 1, &list[2], NULL, 0, NULL, NULL));
    EXPECT_REFUSAL(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "has failed",
                   enqueue(fixture.queue, 1, list, NULL, 1, &failed, NULL));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "exported",
                   KHR(clGetSemaphoreHandleForType)(list[0], fixture.device,
                                                    CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR, 0, NULL, NULL));
    ck_assert_uint_eq(INFO(cl_semaphore_payload_khr, list[0], PAYLOAD), 0);
}

/* A callback may take a lock that the host holds across a call, and may wait for another callback. */
#include "case.h"

#include <pthread.h>
#include <semaphore.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t called;

static void CL_CALLBACK tick_for_object(void *object, void *unused)
{
    (void)object, (void)unused;
    pthread_mutex_lock(&lock);
    sem_post(&called);
    pthread_mutex_unlock(&lock);
}

static void CL_CALLBACK tick(cl_event event, cl_int status, void *unused)
{
    (void)status;
    tick_for_object(event, unused);
}

/* The callbacks outnumber the workers. A large fill needs those, and a small one runs at once. */
TEST_LOOP(an_events_callback_takes_the_hosts_lock, 6)
{
    enum {
        COMMANDS = 8
    };
    size_t size = iteration % 2 ? 1 << 20 : 4;
    cl_mem buffer = make_buffer(size, NULL);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context), event;
    sem_init(&called, 0, 0);
    pthread_mutex_lock(&lock);
    for (int i = 0; i < COMMANDS; i++) {
        bool waits = i > 0;
        EXPECT_OK(clEnqueueFillBuffer(fixture.queue, buffer, &i, sizeof i, 0, size, waits,
                                      waits ? &gate : NULL, &event));
        EXPECT_OK(clSetEventCallback(event, iteration / 2, tick, NULL));
    }
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFinish(fixture.queue));
    EXPECT_BUFFER(buffer, int, COMMANDS - 1);
    pthread_mutex_unlock(&lock);
    for (int i = 0; i < COMMANDS; i++)
        sem_wait(&called);
}

TEST(a_destructor_callback_takes_the_hosts_lock)
{
    cl_mem idle = make_buffer(4, NULL), in_use = make_buffer(4, NULL);
    cl_context context = CREATE(clCreateContext, NULL, 1, &fixture.device, NULL, NULL);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    sem_init(&called, 0, 0);
    EXPECT_OK(clSetMemObjectDestructorCallback(idle, (void (*)(cl_mem, void *))tick_for_object, NULL));
    EXPECT_OK(clSetMemObjectDestructorCallback(in_use, (void (*)(cl_mem, void *))tick_for_object, NULL));
    EXPECT_OK(clSetContextDestructorCallback(context, (void (*)(cl_context, void *))tick_for_object, NULL));
    EXPECT_OK(clEnqueueMigrateMemObjects(fixture.queue, 1, &in_use, 0, 1, &gate, NULL));

    pthread_mutex_lock(&lock);
    EXPECT_OK(clReleaseMemObject(in_use));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clReleaseMemObject(idle));
    EXPECT_OK(clReleaseContext(context));
    ck_assert_int_ne(sem_trywait(&called), 0);
    pthread_mutex_unlock(&lock);
    for (int i = 0; i < 3; i++)
        sem_wait(&called);
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    EXPECT_OK(clSetUserEventStatus(gate, status));
}

TEST(a_blocked_callback_does_not_hold_up_the_one_that_the_host_waits_for)
{
    cl_event first, second, done = CREATE(clCreateUserEvent, fixture.context);
    sem_init(&called, 0, 0);
    EXPECT_OK(clEnqueueMarker(fixture.queue, &first));
    EXPECT_OK(clEnqueueMarker(fixture.queue, &second));
    pthread_mutex_lock(&lock);
    EXPECT_OK(clSetEventCallback(first, CL_COMPLETE, tick, NULL));
    EXPECT_OK(clSetEventCallback(second, CL_COMPLETE, open_gate, done));
    EXPECT_OK(clWaitForEvents(1, &done));
    pthread_mutex_unlock(&lock);
    sem_wait(&called);
}

static int hear_of_a_marker(int unused)
{
    cl_event marker, done = CREATE(clCreateUserEvent, fixture.context);
    EXPECT_OK(clEnqueueMarker(fixture.queue, &marker));
    EXPECT_OK(clSetEventCallback(marker, CL_COMPLETE, open_gate, done));
    EXPECT_OK(clWaitForEvents(1, &done));
    return unused;
}

TEST(callbacks_run_in_a_forked_child)
{
    hear_of_a_marker(0);
    expect_exit(start_child(hear_of_a_marker, 0), 0);
}

/*
 * Eight host threads share a context, a program and a queue, while each also builds a program and
 * uses a queue, kernels and buffers of its own.
 */
#include "case.h"

#include <pthread.h>

enum {
    THREADS = 8,
    ROUNDS = 300,
    ITEMS = 256
};

static const char source[] = SOURCE(kernel void k(global uint *data, global uint *launches, uint add) {
    data[get_global_id(0)] = data[get_global_id(0)] * FACTOR + add;
    if (get_global_id(0) == 5)
        atomic_inc(launches);
});
static cl_program shared_program;
static pthread_barrier_t ready;

static void *work(void *argument)
{
    cl_uint id = (uintptr_t)argument;
    char options[32];
    snprintf(options, sizeof options, "-DFACTOR=%u", 5 + id);
    pthread_barrier_wait(&ready);
    cl_program own_program = build_program(source, options);
    cl_command_queue own_queue = make_queue(0);
    cl_mem launches = make_buffer(sizeof(cl_uint), NULL);

    for (cl_uint round = 0; round < ROUNDS; round++) {
        cl_kernel kernel = make_kernel(round & 1 ? shared_program : own_program, "k");
        cl_command_queue queue = round & 2 ? fixture.queue : own_queue;
        size_t local = round & 4 ? 32 : 8;
        cl_uint data[ITEMS], result[ITEMS];
        for (cl_uint i = 0; i < ITEMS; i++)
            data[i] = scramble(id << 24 | round << 8 | i);
        cl_mem buffer = make_buffer(sizeof data, data);
        SET_ARGS(kernel, ARG(buffer), ARG(launches), ARG(round));

        cl_event done;
        EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(ITEMS), &local, 0, NULL, &done));
        EXPECT_OK(clReleaseKernel(kernel));
        EXPECT_OK(clFlush(queue));
        EXPECT_OK(clEnqueueReadBuffer(own_queue, buffer, CL_TRUE, 0, sizeof result, result, 1, &done, NULL));
        EXPECT_OK(clReleaseEvent(done));
        EXPECT_OK(clReleaseMemObject(buffer));

        for (cl_uint i = 0; i < ITEMS; i++)
            data[i] = data[i] * (round & 1 ? 3 : 5 + id) + round;
        ck_assert_mem_eq(result, data, sizeof data);
    }
    EXPECT_BUFFER(launches, cl_uint, ROUNDS);
    EXPECT_OK(clReleaseCommandQueue(own_queue));
    EXPECT_OK(clReleaseProgram(own_program));
    return NULL;
}

TEST(threads_share_a_context)
{
    shared_program = build_program(source, "-DFACTOR=3");
    pthread_t threads[THREADS];
    pthread_barrier_init(&ready, NULL, THREADS);
    for (uintptr_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, (void *)i), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

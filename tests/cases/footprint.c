/* Memory costs about its size and comes back, and long lists cost no more for each entry than short ones. */
#include "case.h"

#include <semaphore.h>
#include <sys/resource.h>

TEST_LOOP(a_buffer_takes_about_its_size, 4)
{
    enum {
        BUFFERS = 8
    };
    static const long sizes_kib[] = {1024, 2048, 2100, 4096};
    long kib = sizes_kib[iteration];
    char *data = memset(allocate(kib << 10), 1, kib << 10);
    long resident = resident_kib(), address_space = address_space_kib();
    for (int i = 0; i < BUFFERS; i++)
        make_buffer(kib << 10, data);
    ck_assert_int_le(resident_kib() - resident, BUFFERS * kib * 5 / 4);
    ck_assert_int_le(address_space_kib() - address_space, BUFFERS * kib * 5 / 4);
}

TEST(a_small_launch_leaves_most_of_a_large_buffer_alone)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint * out, uint n) {
                                        for (uint i = 0; i < n; i++)
                                            out[get_global_id(0) * n + i] = i;
                                    }),
                                    "");
    cl_mem out = make_buffer(256 << 20, NULL);
    SET_ARGS(kernel, ARG(out), ARG(50));
    long before = resident_kib();
    launch(kernel, 4096, 0);
    EXPECT_BUFFER(out, cl_uint, 0, 1, 2);
    ck_assert_int_le(resident_kib() - before, 64 << 10);
}

/* It hangs if the memory stays. */
TEST(a_kernels_private_memory_comes_back)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint * out) {
                                        uint table[15000], id = get_global_id(0);
                                        for (uint i = 0; i < 15000; i++)
                                            table[i] = i + id;
                                        barrier(CLK_GLOBAL_MEM_FENCE);
                                        out[id] = table[out[id]];
                                    }),
                                    "");
    cl_mem out = make_buffer(1024 * sizeof(cl_uint), NULL);
    SET_ARGS(kernel, ARG(out));
    long before = resident_kib();
    launch(kernel, 1024, 256);
    EXPECT_BUFFER(out, cl_uint, 0, 1, 2);
    while (resident_kib() > before + (8 << 10))
        usleep(10000);
}

enum {
    MANY = 200000,
};

/* Quadratic work would take minutes, and this takes a fraction of a second. */
static void limit_cpu_time(void)
{
    ck_assert_int_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){20, 20}), 0);
}

static sem_t all_called;
static size_t calls;

static void CL_CALLBACK count_call(cl_event event, cl_int status, void *place)
{
    (void)event, (void)status;
    calls += (size_t)place == calls;
    if (calls == MANY)
        sem_post(&all_called);
}

TEST(many_callbacks_on_one_event_run_in_order)
{
    limit_cpu_time();
    sem_init(&all_called, 0, 0);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    for (size_t i = 0; i < MANY; i++)
        EXPECT_OK(clSetEventCallback(gate, CL_COMPLETE, count_call, (void *)i));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    sem_wait(&all_called);
}

TEST(many_maps_of_one_buffer_are_counted)
{
    limit_cpu_time();
    cl_mem buffer = make_buffer(MANY, NULL);
    char *start = NULL;
    for (size_t i = MANY; i-- > 0;)
        start =
            clEnqueueMapBuffer(fixture.queue, buffer, CL_TRUE, CL_MAP_READ, i / 2, 1, 0, NULL, NULL, NULL);
    ck_assert_uint_eq(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), MANY);
    for (size_t i = MANY; i-- > 0;)
        EXPECT_OK(clEnqueueUnmapMemObject(fixture.queue, buffer, start + i / 2, 0, NULL, NULL));
    ck_assert_uint_eq(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 0);
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueUnmapMemObject(fixture.queue, buffer, start, 0, NULL, NULL));
}

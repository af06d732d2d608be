/* The runtime stays inside the process's affinity mask, and burns no CPU while idle or waiting. */
#include "case.h"

#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>

static cpu_set_t allowed;

static void confine(pid_t thread)
{
    ck_assert_int_eq(sched_setaffinity(thread, sizeof allowed, &allowed), 0);
}

static void expect_confined(pid_t thread)
{
    cpu_set_t mask;
    if (sched_getaffinity(thread, sizeof mask, &mask) == 0)
        ck_assert_msg(CPU_EQUAL(&mask, &allowed), "a thread left the mask");
}

static void for_each_thread(void (*visit)(pid_t))
{
    DIR *threads = opendir("/proc/self/task");
    ck_assert_ptr_nonnull(threads);
    for (const struct dirent *entry; (entry = readdir(threads));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread > 0)
            visit(thread);
    }
    closedir(threads);
}

TEST_BARE(stays_on_the_only_allowed_cpu)
{
    CPU_SET(sched_getcpu(), &allowed);
    for_each_thread(confine); /* a sanitizer has a thread of its own */
    use_opencl(1);
    ck_assert_uint_eq(QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    for_each_thread(expect_confined);
}

TEST(starts_no_thread_outside_a_mask_that_has_shrunk)
{
    CPU_SET(sched_getcpu(), &allowed);
    for_each_thread(confine);
    enum {
        SIZE = 4 << 20,
    };
    EXPECT_OK(clEnqueueFillBuffer(fixture.queue, make_buffer(SIZE, NULL), &(cl_uint){1}, sizeof(cl_uint), 0,
                                  SIZE, 0, NULL, NULL));
    EXPECT_OK(clFinish(fixture.queue));
    for_each_thread(expect_confined);
}

/* The limit is on CPU time, which a busy machine can only lower. */
enum {
    PAUSE_MICROSECONDS = 1000000,
    MOST_TICKS = CLOCKS_PER_SEC / 10
};

TEST(uses_no_cpu_while_idle)
{
    run_small_job(1);
    clock_t start = clock();
    usleep(PAUSE_MICROSECONDS);
    ck_assert_int_le(clock() - start, MOST_TICKS);
}

static void *open_later(void *gate)
{
    usleep(PAUSE_MICROSECONDS);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

TEST(uses_no_cpu_while_blocked)
{
    run_small_job(1);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    EXPECT_OK(clEnqueueMarkerWithWaitList(fixture.queue, 1, &gate, NULL));

    clock_t start = clock();
    pthread_t opener;
    ck_assert_int_eq(pthread_create(&opener, NULL, open_later, gate), 0);
    EXPECT_OK(clFinish(fixture.queue));
    pthread_join(opener, NULL);
    ck_assert_int_le(clock() - start, MOST_TICKS);
}

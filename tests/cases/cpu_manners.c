/* The runtime stays inside the process's affinity mask, and burns no CPU while idle or waiting. */
#include "case.h"

#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>

TEST_BARE(stays_on_the_only_allowed_cpu)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    CPU_SET(sched_getcpu(), &allowed);
    ck_assert_int_eq(sched_setaffinity(0, sizeof allowed, &allowed), 0);
    use_opencl(1);
    ck_assert_uint_eq(QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);

    DIR *threads = opendir("/proc/self/task");
    ck_assert_ptr_nonnull(threads);
    for (const struct dirent *entry; (entry = readdir(threads));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        cpu_set_t mask;
        if (thread > 0 && sched_getaffinity(thread, sizeof mask, &mask) == 0)
            ck_assert_msg(CPU_EQUAL(&mask, &allowed), "a thread left the mask");
    }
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

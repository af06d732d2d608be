/* The pool with any number of seats: which threads it starts, where they run, and that nobody starves. */
#include "case.h"

#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>

static void open_with_threads(const char *count)
{
    /* The tests share their compilations. */
    ck_assert_int_eq(chdir(".."), 0);
    ck_assert_int_eq(setenv("XDG_CACHE_HOME", get_current_dir_name(), true), 0);
    ck_assert_int_eq(setenv("JETCL_THREADS", count, true), 0);
    open_fixture();
}

static cl_uint compute_units(void)
{
    return QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

/* `visit` may be NULL. */
static int count_workers(void (*visit)(pid_t))
{
    DIR *threads = opendir("/proc/self/task");
    ck_assert_ptr_nonnull(threads);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(threads));) {
        char path[300], name[16] = "";
        snprintf(path, sizeof path, "/proc/self/task/%s/comm", entry->d_name);
        FILE *file = fopen(path, "r");
        if (!file)
            continue;
        if (fgets(name, sizeof name, file) && strcmp(name, "jetcl-worker\n") == 0) {
            count++;
            if (visit)
                visit((pid_t)strtol(entry->d_name, NULL, 10));
        }
        fclose(file);
    }
    closedir(threads);
    return count;
}

static void enqueue_native(cl_command_queue queue, void(CL_CALLBACK *function)(void *))
{
    EXPECT_OK(clEnqueueNativeKernel(queue, function, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
}

static void wait_until(atomic_uint *counter, unsigned least)
{
    while (*counter < least)
        usleep(200);
}

static cpu_set_t mask_of(pid_t thread)
{
    cpu_set_t mask;
    ck_assert_int_eq(sched_getaffinity(thread, sizeof mask, &mask), 0);
    return mask;
}

static const struct {
    const char *text;
    cl_uint units; /* 0 for the default */
} settings[] = {{"1", 1}, {"3", 3},  {"64", 64}, {"99999999999999999999", 1024},
                {"0", 0}, {"-2", 0}, {"7x", 0}};

DEFINE_TEST(the_setting_gives_the_compute_units_and_pins_nothing, JET_COUNT(settings), false)
{
    cpu_set_t before = mask_of(0);
    open_with_threads(settings[iteration].text);
    if (settings[iteration].units)
        ck_assert_uint_eq(compute_units(), settings[iteration].units);
    else
        ck_assert(compute_units() >= 1 && compute_units() <= (cl_uint)CPU_COUNT(&before));
    cpu_set_t after = mask_of(0);
    ck_assert(CPU_EQUAL(&before, &after));
}

static const char *const seat_counts[] = {"1", "2", "3", "7", "64"};

DEFINE_TEST(each_group_runs_once, JET_COUNT(seat_counts), false)
{
    enum {
        MOST_GROUPS = 150,
        QUEUES = 3,
    };
    open_with_threads(seat_counts[iteration]);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint * runs, uint step) {
                                        for (uint i = 0; i < step; i++)
                                            atomic_inc(&runs[get_group_id(0)]);
                                    }),
                                    "");
    cl_mem runs = make_buffer(MOST_GROUPS * sizeof(cl_uint), NULL);
    SET_ARGS(kernel, ARG(runs), ARG(1));
    cl_command_queue queues[QUEUES];
    for (int i = 0; i < QUEUES; i++)
        queues[i] = make_queue(i == 0 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);

    cl_uint expected[MOST_GROUPS];
    for (size_t groups = 1; groups <= MOST_GROUPS; groups++) {
        expected[groups - 1] = QUEUES * (MOST_GROUPS - groups + 1);
        for (int i = 0; i < QUEUES; i++)
            EXPECT_OK(
                clEnqueueNDRangeKernel(queues[i], kernel, 1, NULL, SIZES(groups), SIZES(1), 0, NULL, NULL));
    }
    for (int i = 0; i < QUEUES; i++)
        EXPECT_OK(clFinish(queues[i]));
    EXPECT_ELEMENTS(runs, expected, MOST_GROUPS);
    ck_assert_int_le(count_workers(NULL), compute_units());
}

static atomic_uint arrived, released;

/* Each group stays until it is released. */
static void enqueue_waiting_groups(cl_command_queue queue, size_t groups)
{
    cl_context context = QUERY(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    const char *source =
        SOURCE(kernel void k(volatile global uint * arrived, volatile global uint * released) {
            atomic_inc(arrived);
            while (*released == get_group_id(1))
                ;
        });
    cl_program program = CREATE(clCreateProgramWithSource, context, 1, &source, NULL);
    EXPECT_OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = make_kernel(program, "k");
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, (void *)&arrived));
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 1, (void *)&released));
    EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(groups), SIZES(1), 0, NULL, NULL));
}

TEST_BARE(a_small_launch_gets_a_thread_for_each_group_and_few_more)
{
    open_with_threads("256");
    enqueue_waiting_groups(fixture.queue, 3);
    wait_until(&arrived, 3);
    ck_assert_int_le(count_workers(NULL), 3 + 2);
    released = 1;
    EXPECT_OK(clFinish(fixture.queue));
}

TEST_BARE(launches_that_want_the_same_seats_get_others)
{
    open_with_threads("7");
    for (unsigned i = 1; i <= 3; i++) {
        enqueue_waiting_groups(make_queue(0), 2);
        wait_until(&arrived, 2 * i);
    }
    released = 1;
}

static void CL_CALLBACK meet_all_seats(void *unused)
{
    (void)unused;
    arrived++;
    wait_until(&arrived, compute_units());
}

DEFINE_TEST(independent_commands_fill_every_seat, JET_COUNT(seat_counts), false)
{
    open_with_threads(seat_counts[iteration]);
    cl_command_queue queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (cl_uint i = 0; i < compute_units(); i++)
        enqueue_native(queue, meet_all_seats);
    EXPECT_OK(clFinish(queue));
    ck_assert_int_eq(count_workers(NULL), compute_units());
}

static cl_command_queue queue_of_new_context(void)
{
    cl_context context = CREATE(clCreateContext, NULL, 1, &fixture.device, NULL, NULL);
    return CREATE(clCreateCommandQueue, context, fixture.device, 0);
}

static void CL_CALLBACK arrive(void *unused)
{
    (void)unused;
    arrived++;
}

DEFINE_TEST(endless_kernels_hold_up_only_their_own_contexts, 2, false)
{
    open_with_threads(seat_counts[iteration]);
    cl_uint seats = compute_units();
    enqueue_waiting_groups(fixture.queue, seats);
    wait_until(&arrived, seats);
    cl_command_queue held_up = make_queue(0);
    enqueue_native(held_up, arrive);
    enqueue_waiting_groups(queue_of_new_context(), 1);
    wait_until(&arrived, seats + 1);

    cl_command_queue other = queue_of_new_context();
    for (int i = 0; i < 10; i++) {
        enqueue_native(other, arrive);
        EXPECT_OK(clFinish(other));
    }
    ck_assert_uint_eq(arrived, seats + 1 + 10);
    released = 1;
    EXPECT_OK(clFinish(held_up));
}

static cpu_set_t one_cpu;

static void confine(pid_t thread)
{
    ck_assert_int_eq(sched_setaffinity(thread, sizeof one_cpu, &one_cpu), 0);
}

static void *sleep_for_good(void *unused)
{
    for (;;)
        pause();
    return unused;
}

/* Returns the CPUs that the process goes on using, through another thread. */
static cpu_set_t pin_first_thread(void)
{
    cpu_set_t all = mask_of(0);
    ck_assert_int_eq(pthread_create(&(pthread_t){0}, NULL, sleep_for_good, NULL), 0);
    CPU_SET(sched_getcpu(), &one_cpu);
    confine(0);
    return all;
}

static atomic_uint moves;

static void CL_CALLBACK wait_for_next(void *unused)
{
    (void)unused;
    wait_until(&arrived, ++arrived + 1);
}

static void CL_CALLBACK note_move(void *unused)
{
    (void)unused;
    cpu_set_t mask = mask_of(0);
    CPU_AND(&mask, &mask, &one_cpu);
    moves += CPU_COUNT(&mask) == 0;
    arrived++;
}

TEST_BARE(a_worker_leaves_the_cpu_of_another_seat_and_the_host_stays)
{
    cpu_set_t all = pin_first_thread();
    open_with_threads("2");
    cl_command_queue queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    /* The seat that takes the first command also takes the third, while the other seat is busy. */
    for (int round = 0; round < 100 && moves == 0; round++) {
        count_workers(confine);
        arrived = 0;
        enqueue_native(queue, wait_for_next);
        wait_until(&arrived, 1);
        enqueue_native(queue, wait_for_next);
        enqueue_native(queue, note_move);
        EXPECT_OK(clFinish(queue));
    }
    ck_assert_uint_eq(moves, CPU_COUNT(&all) > 1);
    cpu_set_t own = mask_of(0);
    ck_assert(CPU_EQUAL(&own, &one_cpu));
}

static int tell_compute_units(int is_pinned)
{
    if (is_pinned)
        pin_first_thread();
    open_fixture();
    return (int)jet_min(compute_units(), 255);
}

TEST_BARE(a_pinned_first_thread_does_not_shrink_the_device)
{
    int status;
    ck_assert_int_gt(waitpid(start_child(tell_compute_units, false), &status, 0), 0);
    ck_assert_int_eq(tell_compute_units(true), WEXITSTATUS(status));
}

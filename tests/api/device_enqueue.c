/* Kernels that enqueue blocks, and the queues on the device. */
#include "graphs/common.h"
#include "ways.h"

#include <jetcl/tools.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ON_DEVICE = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
    AS_DEFAULT = ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_PROFILING_ENABLE,
};

#define KERNEL(...)                                                                                          \
    "#define Q get_default_queue()\n#define ONE ndrange_1D(1)\n kernel void k(global int *x) {" #__VA_ARGS__ \
    "}"

static cl_command_queue make_device_queue(cl_command_queue_properties properties)
{
    return CREATE(clCreateCommandQueueWithProperties, fixture.context, fixture.device,
                  PROPERTIES(CL_QUEUE_PROPERTIES, properties));
}

static cl_mem x;

/* The kernel k, on `count` zeros in `x`, with a default queue. */
static cl_kernel prepare(cl_program program, size_t count)
{
    make_device_queue(AS_DEFAULT);
    cl_kernel kernel = make_kernel(program, "k");
    x = make_buffer(count * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(x));
    return kernel;
}

static cl_int status_of_task(cl_kernel kernel)
{
    cl_event event;
    EXPECT_OK(clEnqueueTask(fixture.queue, kernel, 0, NULL, &event));
    clWaitForEvents(1, &event);
    return QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/* Each call halves its part, and the leaves fill theirs. */
static const char halving[] = SOURCE(
    void fill(global int *part, int first, int size) {
        int piece = size / 2, at = get_global_id(0) * piece;
        if (piece > 20)
            enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(2), ^{
              fill(part + at, first + at, piece);
            });
        else
            enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(piece), ^{
              part[at + get_global_id(0)] += first + at + get_global_id(0);
            });
    } kernel void k(global int *x) { fill(x, 0, 2560); });

static void expect_filled(int times)
{
    int expected[2560];
    for (int i = 0; i < 2560; i++)
        expected[i] = times * i;
    EXPECT_ELEMENTS(x, expected, 2560);
}

TEST_LOOP(a_launch_ends_after_all_its_descendants, WAY_COUNT)
{
    cl_kernel kernel = prepare(build_in_way(halving, iteration), 2560);
    for (int i = 0; i < 2; i++)
        EXPECT_OK(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(2), NULL, 0, NULL, NULL));
    expect_filled(2);
}

TEST_LOOP(a_block_has_its_captures_its_range_and_local_memory, WAY_COUNT)
{
    const char *source = SOURCE(
        typedef struct {
            char c;
            double d;
        } Pair;
        constant int table[] = {100, 200};
        kernel void k(global int *x, queue_t queue, read_only image1d_t image, write_only pipe int p) {
            char small = 3;
            float3 v = (float3)(1, 2, 4);
            Pair pair = {5, 6};
            int *second_half = x + 8;
            constant int *entry = table + 1;
            size_t offset[2] = {1, 10}, size[2] = {4, 2}, group[2] = {4, 1};
            enqueue_kernel(
                queue, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ndrange_2D(offset, size, group),
                ^(local void *a, local void *b) {
                  int id = get_local_id(0);
                  ((local int *)a)[id] = get_global_id(0);
                  ((local long *)b)[id] = get_global_id(1);
                  barrier(CLK_LOCAL_MEM_FENCE);
                  x[get_global_linear_id()] = ((local int *)a)[3 - id] * ((local long *)b)[3 - id];
                },
                16u, 32u);
            enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{
              second_half[0] = small + v.z + pair.c + pair.d + *entry;
              second_half[1] = read_imagei(image, 1).x;
              second_half[2] = get_pipe_max_packets(p);
            });
        });
    cl_kernel kernel = prepare(build_in_way(source, iteration), 11);
    cl_mem image = CREATE(clCreateImage, fixture.context, CL_MEM_COPY_HOST_PTR,
                          &(cl_image_format){CL_R, CL_SIGNED_INT16},
                          &(cl_image_desc){CL_MEM_OBJECT_IMAGE1D, .image_width = 2}, (short[]){7, -8});
    cl_mem pipe = CREATE(clCreatePipe, fixture.context, 0, sizeof(int), 9, NULL);
    cl_command_queue queue = make_device_queue(ON_DEVICE);
    SET_ARGS(kernel, ARG(x), ARG(queue), ARG(image), ARG(pipe));
    launch(kernel, 1, 0);
    EXPECT_BUFFER(x, int, 40, 30, 20, 10, 44, 33, 22, 11, 218, -8, 9);
}

TEST_LOOP(events_order_children_and_stand_for_theirs_too, WAY_COUNT)
{
    const char *source =
        KERNEL(global int *own = x + get_global_id(0); clk_event_t gate = create_user_event(), first, marker;
               enqueue_kernel(Q, 0, ONE, 1, &gate, &first,
                              ^{
                                *own = *own * 10 + 2;
                                enqueue_kernel(Q, 0, ONE, ^{
                                  *own = *own * 10 + 3;
                                });
                              });
               enqueue_marker(Q, 1, &first, &marker); enqueue_kernel(Q, 0, ONE, 1, &marker, NULL,
                                                                     ^{
                                                                       *own = *own * 10 + 4;
                                                                     });
               enqueue_kernel(Q, 0, ONE,
                              ^{
                                *own = 1;
                                set_user_event_status(gate, CL_COMPLETE);
                                release_event(gate);
                              });
               release_event(first); release_event(marker););
    launch(prepare(build_in_way(source, iteration), 40), 40, 0);
    int expected[40];
    for (int i = 0; i < 40; i++)
        expected[i] = 1234;
    EXPECT_ELEMENTS(x, expected, 40);
}

TEST(answers_questions_about_blocks_and_events)
{
    const char *source = KERNEL(
        void (^block)(void) =
            ^{
              x[7] = get_max_sub_group_size();
            };
        x[0] = get_kernel_work_group_size(block); x[1] = get_kernel_preferred_work_group_size_multiple(block);
        x[2] = get_kernel_sub_group_count_for_ndrange(ndrange_1D(200, 100), block);
        x[3] = get_kernel_max_sub_group_size_for_ndrange(ndrange_1D(200, 100), block);
        clk_event_t event = create_user_event(); retain_event(event); release_event(event);
        x[4] = is_valid_event(event); release_event(event); x[5] = is_valid_event(event);
        x[6] = is_valid_event(CLK_NULL_EVENT); block(););
    cl_program program = build_in_way(source, OPTIMIZED);
    ck_assert_str_eq(QUERY_STRING(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k");
    EXPECT_CREATE_ERROR(CL_INVALID_KERNEL_NAME, clCreateKernel, program, "__k_block_invoke_kernel");
    cl_kernel kernel = prepare(program, 8);
    launch(kernel, 1, 0);
    int got[8];
    read_buffer(x, sizeof got, got);
    EXPECT_BUFFER(
        x, int, QUERY(size_t, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE),
        QUERY(size_t, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
        (100 + got[7] - 1) / got[7], got[7], 1, 0, 0);
}

TEST(profiles_tell_own_work_from_that_of_children)
{
    cl_kernel kernel =
        prepare(build_in_way(KERNEL(clk_event_t event; enqueue_kernel(Q, 0, ONE, 0, NULL, &event,
                                                                      ^{
                                                                        enqueue_kernel(Q, 0, ONE, ^{
                                                                          x[4] = 1;
                                                                        });
                                                                      });
                                    capture_event_profiling_info(event, CLK_PROFILING_COMMAND_EXEC_TIME, x);),
                             OPTIMIZED),
                5);
    cl_event event;
    EXPECT_OK(clEnqueueTask(make_queue(CL_QUEUE_PROFILING_ENABLE), kernel, 0, NULL, &event));
    EXPECT_OK(clWaitForEvents(1, &event));
    cl_ulong times[2];
    read_buffer(x, sizeof times, times);
    ck_assert(0 < times[0] && times[0] < times[1]);
    ck_assert_uint_ge(QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_COMPLETE),
                      QUERY(cl_ulong, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END) + times[1]);
}

TEST_LOOP(a_refused_enqueue_has_its_code_with_g, 2)
{
    const char *source =
        KERNEL(clk_event_t none = CLK_NULL_EVENT, event; queue_t no_queue = CLK_NULL_QUEUE;
               x[0] = enqueue_kernel(no_queue, 0, ONE,
                                     ^{
                                       x[7]++;
                                     });
               x[1] = enqueue_kernel(Q, 0, ndrange_1D(1 << 20, 1 << 20),
                                     ^{
                                       x[7]++;
                                     });
               x[2] = enqueue_kernel(Q, 0, ONE, 1, &none, NULL,
                                     ^{
                                       x[7]++;
                                     });
               x[3] = enqueue_kernel(
                   Q, 0, ONE,
                   ^(local void *p) {
                     x[7]++;
                   },
                   0u);
               x[4] = enqueue_kernel(
                   Q, 0, ONE,
                   ^(local void *p) {
                     x[7]++;
                   },
                   1u << 30);
               x[5] = enqueue_marker(Q, 0, NULL, &event); x[6] = enqueue_kernel(Q, 0, ndrange_1D(0),
                                                                                ^{
                                                                                  x[7]++;
                                                                                });
               enqueue_kernel(Q, 0, ONE, ^{
                 x[7] += 10;
               }););
    launch(prepare(build_program(source, iteration ? "-cl-std=CL2.0 -g" : "-cl-std=CL2.0"), 8), 1, 0);
    if (iteration)
        EXPECT_BUFFER(x, int, -102, -160, -57, -51, -5, -57, 0, 10);
    else
        EXPECT_BUFFER(x, int, -101, -101, -101, -101, -101, -101, 0, 10);
    EXPECT_CONTAINS(take_messages(), "kernel 'k' cannot enqueue a command: its queue is CLK_NULL_QUEUE");
}

TEST_LOOP(an_event_that_fails_or_is_never_set_fails_the_launch, 2)
{
    cl_kernel kernel = prepare(
        build_in_way(KERNEL(clk_event_t gate = create_user_event(); enqueue_kernel(Q, 0, ONE, 1, &gate, NULL,
                                                                                   ^{
                                                                                     x[1] = 1;
                                                                                   });
                            if (x[0]) set_user_event_status(gate, -1);),
                     QUICK),
        2);
    x = make_buffer(2 * sizeof(int), (int[]){iteration, 0});
    SET_ARGS(kernel, ARG(x));
    ck_assert_int_lt(status_of_task(kernel), 0);
    if (iteration == 0)
        EXPECT_CONTAINS(take_messages(), "no kernel is left to set");
    clFinish(fixture.queue);
    EXPECT_BUFFER(x, int, iteration, 0);
}

TEST(a_family_that_would_be_too_large_is_refused_more)
{
    /* A long wait list takes room that is mostly never touched. */
    mallopt(M_PERTURB, 0);
    cl_kernel kernel = prepare(build_in_way(KERNEL(clk_event_t list[1 << 14], gate = create_user_event();
                                                   set_user_event_status(gate, CL_COMPLETE);
                                                   for (int i = 0; i < 1 << 14; i++) list[i] = gate;
                                                   while (enqueue_kernel(Q, 0, ONE, 1 << 14, list, NULL,
                                                                         ^{
                                                                           atomic_inc(x + 1);
                                                                         }) == CLK_SUCCESS) x[0]++;),
                                            QUICK),
                               2);
    launch(kernel, 1, 0);
    EXPECT_CONTAINS(take_messages(), "over 1 GiB");
    int counts[2];
    read_buffer(x, sizeof counts, counts);
    ck_assert(counts[0] > 4000 && counts[0] == counts[1]);
}

TEST(a_long_line_of_descendants_takes_no_stack)
{
    launch(prepare(build_in_way(SOURCE(
                                    void step(global int *x) {
                                        if (++*x < 50000)
                                            enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{
                                              step(x);
                                            });
                                    } kernel void k(global int *x) { step(x); }),
                                QUICK),
                   1),
           1, 0);
    EXPECT_BUFFER(x, int, 50000);
}

TEST_BARE(the_time_limit_stops_kernels_that_enqueue_each_other)
{
    setenv("JETCL_TIME_LIMIT", "0.05", true);
    open_fixture();
    cl_kernel kernel = prepare(build_in_way(SOURCE(
                                                void again(void) {
                                                    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{
                                                      again();
                                                    });
                                                } kernel void k(global int *x) { again(); }),
                                            QUICK),
                               1);
    ck_assert_int_eq(status_of_task(kernel), CL_OUT_OF_RESOURCES);
    char *messages = take_messages();
    EXPECT_CONTAINS(messages, "was stopped");
    ck_assert_ptr_null(strstr(strstr(messages, "was stopped") + 1, "was stopped"));
}

TEST_BARE(checked_mode_finds_a_fault_of_a_child)
{
    setenv("JETCL_CHECK", "1", true);
    open_fixture();
    cl_kernel kernel = prepare(
        build_in_way(KERNEL(global int *rest = x + 2; enqueue_kernel(Q, 0, ndrange_1D(5),
                                                                     ^{
                                                                       rest[(int)get_global_id(0) - 2] = 7;
                                                                     });),
                     CHECKED),
        4);
    ck_assert_int_eq(status_of_task(kernel), CL_OUT_OF_RESOURCES);
    EXPECT_CONTAINS(take_messages(), "work-item 4,");
    EXPECT_BUFFER(x, int, 7, 7, 7, 7);
}

TEST(the_next_command_of_a_graph_waits_for_the_children)
{
    cl_kernel kernel = prepare(build_in_way(KERNEL(*x = *x * 10 + 1; enqueue_kernel(Q, 0, ONE,
                                                                                    ^{
                                                                                      *x = *x * 10 + 2;
                                                                                    });),
                                            OPTIMIZED),
                               1);
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    record_launch(buffer, kernel, 1);
    record_launch(buffer, kernel, 1);
    finalize(buffer);
    replay(buffer);
    replay(buffer);
    EXPECT_BUFFER(x, int, 12121212);
}

static atomic_int wide_children;

static void CL_CALLBACK count_wide_children(const cl_notice_jetcl *notice, void *user_data)
{
    (void)user_data;
    const cl_command_notice_jetcl *command = (const cl_command_notice_jetcl *)notice;
    wide_children += command->kernel_name && strstr(command->kernel_name, "block") && command->width >= 4;
}

TEST(tools_see_children_which_are_vectorized)
{
    cl_kernel kernel = prepare(build_in_way(KERNEL(global int *row = x + 1024 * get_global_id(0);
                                                   enqueue_kernel(Q, 0, ndrange_1D(1024),
                                                                  ^{
                                                                    row[get_global_id(0)] += 3;
                                                                  });),
                                            OPTIMIZED),
                               20 * (size_t)1024);
    EXPECT_OK(EXTENSION(clSubscribeJETCL)(fixture.platform, CL_NOTICE_COMMAND_ENDED_JETCL,
                                          count_wide_children, NULL, NULL));
    launch(kernel, 20, 0);
    ck_assert_int_eq(wide_children, 20);
}

static char compiling_thread[16];

static void CL_CALLBACK note_thread(const cl_notice_jetcl *notice, void *user_data)
{
    (void)notice, (void)user_data;
    pthread_getname_np(pthread_self(), compiling_thread, sizeof compiling_thread);
}

TEST(no_worker_waits_for_the_code_of_a_child)
{
    cl_kernel kernel = prepare(build_in_way(KERNEL(enqueue_kernel(Q, 0, ONE,
                                                                  ^{
                                                                    *x = 1;
                                                                  });),
                                            OPTIMIZED),
                               1);
    EXPECT_OK(EXTENSION(clSubscribeJETCL)(fixture.platform, CL_NOTICE_KERNEL_COMPILED_JETCL, note_thread,
                                          NULL, NULL));
    launch(kernel, 1, 0);
    EXPECT_BUFFER(x, int, 1);
    ck_assert_str_eq(compiling_thread, "jetcl-children");
}

TEST(blocks_of_one_name_survive_linking_and_a_binary)
{
    const char *source = SOURCE(
        static void add(global int *x) {
            enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{
              x[AT] = AT + 5;
            });
        } void first(global int *x);
        ENTRY(global int *x) {
            add(x);
            if (AT)
                first(x);
        });
    const char *options[] = {"-cl-std=CL2.0 -DAT=0 -DENTRY=\"void first\"",
                             "-cl-std=CL2.0 -DAT=1 -DENTRY=\"kernel void k\""};
    cl_program parts[] = {make_program(source), make_program(source)};
    for (int i = 0; i < 2; i++)
        EXPECT_OK(clCompileProgram(parts[i], 0, NULL, options[i], 0, NULL, NULL, NULL, NULL));
    cl_program linked = CREATE(clLinkProgram, fixture.context, 0, NULL, "", 2, parts, NULL, NULL);
    size_t size = QUERY(size_t, clGetProgramInfo, linked, CL_PROGRAM_BINARY_SIZES);
    const unsigned char *binary = allocate(size);
    EXPECT_OK(clGetProgramInfo(linked, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    cl_program loaded =
        CREATE(clCreateProgramWithBinary, fixture.context, 1, &fixture.device, &size, &binary, NULL);
    launch(prepare(build(loaded, ""), 2), 1, 0);
    EXPECT_BUFFER(x, int, 5, 6);
}

TEST(a_forked_process_runs_children_of_its_own)
{
    cl_kernel kernel = prepare(build_in_way(halving, QUICK), 2560);
    EXPECT_OK(clEnqueueNDRangeKernel(make_queue(0), kernel, 1, NULL, SIZES(2), NULL, 0, NULL, NULL));
    pid_t child = fork();
    if (child == 0) {
        x = make_buffer(2560 * sizeof(int), NULL);
        SET_ARGS(kernel, ARG(x));
        launch(kernel, 2, 0);
        expect_filled(1);
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

static cl_command_queue default_queue(void)
{
    return QUERY(cl_command_queue, clGetCommandQueueInfo, fixture.queue, CL_QUEUE_DEVICE_DEFAULT);
}

TEST(there_is_one_default_queue_which_can_be_replaced)
{
    ck_assert_ptr_null(default_queue());
    cl_command_queue first = make_device_queue(AS_DEFAULT), other = make_device_queue(ON_DEVICE);
    ck_assert_ptr_eq(make_device_queue(AS_DEFAULT), first);
    ck_assert_uint_eq(QUERY(cl_uint, clGetCommandQueueInfo, first, CL_QUEUE_REFERENCE_COUNT), 2);
    ck_assert_ptr_eq(default_queue(), first);
    EXPECT_OK(clSetDefaultDeviceCommandQueue(fixture.context, fixture.device, other));
    ck_assert_ptr_eq(default_queue(), other);
    EXPECT_OK(clReleaseCommandQueue(other));
    ck_assert_ptr_null(default_queue());

    EXPECT_ERROR(CL_INVALID_COMMAND_QUEUE,
                 clSetDefaultDeviceCommandQueue(fixture.context, fixture.device, fixture.queue));
    EXPECT_ERROR(CL_INVALID_COMMAND_QUEUE, clEnqueueMarkerWithWaitList(first, 0, NULL, NULL));
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, fixture.context, fixture.device,
                        PROPERTIES(CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE));
    cl_kernel kernel = build_kernel("kernel void k(queue_t queue) {}", "-cl-std=CL2.0");
    EXPECT_ERROR(CL_INVALID_DEVICE_QUEUE,
                 clSetKernelArg(kernel, 0, sizeof(cl_command_queue), &fixture.queue));
}

/* A command keeps what it names until it has ended. Each test releases that while a gate holds the queue. */
#include "graphs/common.h"
#include "image_support.h"

#include <CL/cl_ext.h>
#include <stdatomic.h>
#include <string.h>

enum {
    SIDE = 4,
    SIZE = sizeof(cl_int) * SIDE * SIDE,
    /* So large that the system gets it back when it is freed. */
    LARGE_SIZE = 160 << 20,
};

static const size_t origin[3] = {0};
static const size_t region[3] = {SIDE, SIDE, 1};
static char host[SIZE];
static atomic_int deleted_count;

static void CL_CALLBACK count_deletion(cl_mem memory, void *unused)
{
    (void)memory, (void)unused;
    deleted_count++;
}

static cl_mem watched(cl_mem memory)
{
    EXPECT_OK(clSetMemObjectDestructorCallback(memory, count_deletion, NULL));
    return memory;
}

static cl_event hold_queue(void)
{
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    EXPECT_OK(clEnqueueMarkerWithWaitList(fixture.queue, 1, &gate, NULL));
    return gate;
}

static void open_and_finish(cl_event gate)
{
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFinish(fixture.queue));
}

static void map_buffer(cl_mem buffer)
{
    CREATE(clEnqueueMapBuffer, fixture.queue, buffer, CL_FALSE, CL_MAP_READ, 0, SIZE, 0, NULL, NULL);
}

static void unmap(cl_mem buffer)
{
    void *pointer =
        CREATE(clEnqueueMapBuffer, make_queue(0), buffer, CL_TRUE, CL_MAP_READ, 0, SIZE, 0, NULL, NULL);
    EXPECT_OK(clEnqueueUnmapMemObject(fixture.queue, buffer, pointer, 0, NULL, NULL));
}

static void migrate(cl_mem buffer)
{
    EXPECT_OK(clEnqueueMigrateMemObjects(fixture.queue, 2, (cl_mem[]){make_buffer(SIZE, NULL), buffer}, 0, 0,
                                         NULL, NULL));
}

static void read_into_host(cl_mem buffer)
{
    EXPECT_OK(clEnqueueReadBuffer(fixture.queue, buffer, CL_FALSE, 0, SIZE, host, 0, NULL, NULL));
}

static void copy_into(cl_mem buffer)
{
    EXPECT_OK(clEnqueueCopyBufferRect(fixture.queue, make_buffer(SIZE, NULL), buffer, origin, origin, region,
                                      0, 0, 0, 0, 0, NULL, NULL));
}

static void fill(cl_mem buffer)
{
    EXPECT_OK(clEnqueueFillBuffer(fixture.queue, buffer, host, 1, 0, SIZE, 0, NULL, NULL));
}

static void CL_CALLBACK clear(void *arguments)
{
    memset(*(void **)arguments, 0, SIZE);
}

static void run_native_kernel(cl_mem buffer)
{
    cl_mem argument = buffer;
    EXPECT_OK(clEnqueueNativeKernel(fixture.queue, clear, (void *)&argument, sizeof(cl_mem), 1, &buffer,
                                    (const void *[]){(void *)&argument}, 0, NULL, NULL));
}

static void submit_fill(cl_mem buffer)
{
    cl_command_buffer_khr graph = make_command_buffer(fixture.queue, 0);
    EXPECT_OK(RECORD(FillBuffer, graph, buffer, host, 1, 0, SIZE, ALONE));
    finalize(graph);
    submit(graph, NULL, NULL);
    EXPECT_OK(KHR(clReleaseCommandBuffer)(graph));
}

static cl_mem image_on(cl_mem buffer)
{
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    const cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = SIDE, .buffer = buffer};
    return CREATE(clCreateImage, fixture.context, 0, &format, &desc, NULL);
}

static void map_image(cl_mem buffer)
{
    cl_mem image = image_on(buffer);
    CREATE(clEnqueueMapImage, fixture.queue, image, CL_FALSE, CL_MAP_READ, origin, SIZES(SIDE, 1, 1),
           &(size_t){0}, NULL, 0, NULL, NULL);
    EXPECT_OK(clReleaseMemObject(image));
}

static void fill_image(cl_mem buffer)
{
    cl_mem image = image_on(buffer);
    EXPECT_OK(
        clEnqueueFillImage(fixture.queue, image, (cl_int[4]){0}, origin, SIZES(SIDE, 1, 1), 0, NULL, NULL));
    EXPECT_OK(clReleaseMemObject(image));
}

static void (*const commands[])(cl_mem buffer) = {map_buffer, unmap,     migrate,           read_into_host,
                                                  copy_into,  fill,      run_native_kernel, submit_fill,
                                                  map_image,  fill_image};

/* The command names a sub-buffer, and so keeps its parent too. */
TEST_LOOP(a_command_keeps_its_memory_objects, JET_COUNT(commands))
{
    cl_mem parent = watched(make_buffer(SIZE, NULL));
    cl_mem part = watched(
        CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, SIZE}));
    cl_event gate = hold_queue();
    commands[iteration](part);
    EXPECT_OK(clReleaseMemObject(part));
    EXPECT_OK(clReleaseMemObject(parent));
    ck_assert_int_eq(deleted_count, 0);
    open_and_finish(gate);
    ck_assert_int_eq(deleted_count, 2);
}

TEST(a_launch_keeps_its_kernel_program_and_arguments)
{
    cl_program program = build_program(
        SOURCE(kernel void k(global int *out, global int *in, read_only image1d_t image, sampler_t sampler) {
            *out = *in + read_imagei(image, sampler, 9).x;
        }),
        "");
    cl_kernel kernel = make_kernel(program, "k");
    cl_mem out = make_buffer(sizeof(cl_int), NULL);
    cl_mem in = watched(make_buffer(sizeof(cl_int), &(cl_int){40}));
    cl_mem image = watched(make_image(&(cl_image_format){CL_R, CL_SIGNED_INT32},
                                      &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 2},
                                      (cl_int[]){1, 2}));
    cl_sampler sampler =
        CREATE(clCreateSampler, fixture.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
    SET_ARGS(kernel, ARG(out), ARG(in), ARG(image), ARG(sampler));
    cl_event gate = hold_queue();
    EXPECT_OK(clEnqueueTask(fixture.queue, kernel, 0, NULL, NULL));
    EXPECT_OK(clReleaseSampler(sampler));
    EXPECT_OK(clReleaseMemObject(image));
    EXPECT_OK(clReleaseMemObject(in));
    EXPECT_OK(clReleaseKernel(kernel));
    EXPECT_OK(clReleaseProgram(program));
    ck_assert_int_eq(deleted_count, 0);
    open_and_finish(gate);
    ck_assert_int_eq(deleted_count, 2);
    EXPECT_BUFFER(out, cl_int, 42);
}

TEST(a_recorded_launch_keeps_its_arguments_while_it_lacks_others)
{
    cl_kernel append = build_append();
    cl_mem x = watched(make_buffer(sizeof(cl_int), NULL));
    EXPECT_OK(clSetKernelArg(append, 0, sizeof(cl_mem), (const void *)&x));
    cl_command_buffer_khr graph = make_command_buffer(fixture.queue, CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_mutable_dispatch_config_khr config = {
        .command = record_launch(graph, append, 1),
        .num_args = 1,
        .arg_list = &(cl_mutable_dispatch_arg_khr){1, sizeof(cl_int), &(cl_int){7}}};
    finalize(graph);
    EXPECT_OK(clReleaseMemObject(x));
    ck_assert_int_eq(deleted_count, 0);
    EXPECT_OK(KHR(clUpdateMutableCommands)(
        graph, 1, &(cl_command_buffer_update_type_khr){CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR},
        (const void *[]){&config}));
    ck_assert_int_eq(deleted_count, 0);
    EXPECT_OK(KHR(clReleaseCommandBuffer)(graph));
    ck_assert_int_eq(deleted_count, 1);
}

TEST_LOOP(freed_shared_memory_stays_for_the_commands_before, 2)
{
    cl_int *memory = iteration ? CREATE(EXTENSION(clHostMemAllocINTEL), fixture.context, NULL, LARGE_SIZE, 0)
                               : clSVMAlloc(fixture.context, CL_MEM_READ_WRITE, LARGE_SIZE, 0);
    cl_kernel append = build_append();
    EXPECT_OK(clSetKernelArgSVMPointer(append, 0, memory));
    EXPECT_OK(clSetKernelArg(append, 1, sizeof(cl_int), &(cl_int){2}));
    cl_int result = 0;
    cl_event gate = hold_queue();
    EXPECT_OK(clEnqueueSVMMemFill(fixture.queue, memory, &(cl_int){4}, sizeof(cl_int), sizeof(cl_int), 0,
                                  NULL, NULL));
    EXPECT_OK(clEnqueueTask(fixture.queue, append, 0, NULL, NULL));
    EXPECT_OK(clEnqueueSVMMemcpy(fixture.queue, CL_FALSE, &result, memory, sizeof result, 0, NULL, NULL));
    if (iteration)
        EXPECT_OK(EXTENSION(clMemFreeINTEL)(fixture.context, memory));
    else
        clSVMFree(fixture.context, memory);
    open_and_finish(gate);
    ck_assert_int_eq(result, 42);
}

TEST(a_command_keeps_the_user_event_that_it_waits_for)
{
    cl_event gate = hold_queue();
    EXPECT_OK(clReleaseEvent(gate));
    open_and_finish(gate);
}

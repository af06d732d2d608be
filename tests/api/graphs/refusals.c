/* Command buffers: the error codes of creating, recording and enqueuing, each with its reason. */
#include "common.h"

static cl_context make_other_context(void)
{
    return CREATE(clCreateContext, NULL, 1, &fixture.device, NULL, NULL);
}

static cl_int creation_error(cl_uint count, const cl_command_queue *queues, const cl_properties *properties)
{
    cl_int error = CL_SUCCESS;
    ck_assert_ptr_null(KHR(clCreateCommandBuffer)(count, queues, properties, &error));
    return error;
}

TEST(creation_checks_its_queue_and_properties)
{
    cl_command_queue queues[] = {fixture.queue, fixture.queue};
    EXPECT_ERROR(CL_INVALID_VALUE, creation_error(0, queues, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, creation_error(1, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_COMMAND_QUEUE, creation_error(1, &(cl_command_queue){NULL}, NULL));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "one queue", creation_error(2, queues, NULL));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "unknown or repeated",
                   creation_error(1, queues, PROPERTIES(CL_MUTABLE_DISPATCH_ASSERTS_KHR, 0)));
    for (int i = 0; i < 2; i++) {
        cl_properties name = i ? CL_COMMAND_BUFFER_FLAGS_KHR : CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR;
        EXPECT_REFUSAL(CL_INVALID_VALUE, "unknown or repeated",
                       creation_error(1, queues, PROPERTIES(name, 0, name, 0)));
        EXPECT_REFUSAL(CL_INVALID_VALUE, "unknown bit", creation_error(1, queues, PROPERTIES(name, 4)));
    }
}

TEST_LOOP(another_handle_is_no_command_buffer, 2)
{
    cl_command_buffer_khr wrong = iteration ? (cl_command_buffer_khr)fixture.queue : NULL;
    const cl_int code = CL_INVALID_COMMAND_BUFFER_KHR;
    EXPECT_ERROR(code, KHR(clRetainCommandBuffer)(wrong));
    EXPECT_ERROR(code, KHR(clReleaseCommandBuffer)(wrong));
    EXPECT_ERROR(code, KHR(clFinalizeCommandBuffer)(wrong));
    EXPECT_ERROR(code, KHR(clEnqueueCommandBuffer)(0, NULL, wrong, 0, NULL, NULL));
    EXPECT_ERROR(code, KHR(clGetCommandBufferInfo)(wrong, CL_COMMAND_BUFFER_STATE_KHR, 0, NULL, NULL));
    EXPECT_ERROR(code, KHR(clUpdateMutableCommands)(wrong, 0, NULL, NULL));
}

enum kind {
    BARRIER,
    COPY_BUFFER,
    COPY_BUFFER_RECT,
    COPY_BUFFER_TO_IMAGE,
    COPY_IMAGE,
    COPY_IMAGE_TO_BUFFER,
    FILL_BUFFER,
    FILL_IMAGE,
    SVM_MEMCPY,
    SVM_MEM_FILL,
    LAUNCH,
    KIND_COUNT,
};

/* The parameters that all clCommand calls have. */
struct call {
    cl_command_buffer_khr buffer;
    cl_command_queue queue;
    const cl_properties *properties;
    cl_uint wait_count;
    const cl_sync_point_khr *wait_list;
    cl_sync_point_khr *sync_point;
    cl_mutable_command_khr *handle;
};

struct objects {
    cl_mem memory;
    cl_mem image;
    cl_kernel kernel;
    char *shared;
};

static struct objects make_objects(cl_context context, enum kind kind)
{
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 8};
    struct objects objects = {
        .memory = CREATE(clCreateBuffer, context, 0, 8, NULL),
        .image = CREATE(clCreateImage, context, 0, &(cl_image_format){CL_R, CL_UNSIGNED_INT8}, &shape, NULL),
        .shared = clSVMAlloc(context, 0, 8, 0),
    };
    if (kind == LAUNCH) {
        const char *source = "kernel void k(void) {}";
        cl_program program = CREATE(clCreateProgramWithSource, context, 1, &source, NULL);
        EXPECT_OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
        objects.kernel = make_kernel(program, "k");
    }
    return objects;
}

/* A transfer goes to 4 bytes or texels at `at`, and a copy takes them from the start. */
static cl_int record(enum kind kind, const struct objects *on, size_t at, struct call call)
{
#define CALL(name, ...)                                                                                      \
    KHR(clCommand##name)(call.buffer, call.queue, call.properties, ##__VA_ARGS__, call.wait_count,           \
                         call.wait_list, call.sync_point, call.handle)
    const size_t *from = SIZES(0, 0, 0), *to = SIZES(at, 0, 0), *region = SIZES(4, 1, 1);
    switch (kind) {
    case BARRIER:
        return CALL(BarrierWithWaitList);
    case COPY_BUFFER:
        return CALL(CopyBuffer, on->memory, on->memory, 0, at, 4);
    case COPY_BUFFER_RECT:
        return CALL(CopyBufferRect, on->memory, on->memory, from, to, region, 0, 0, 0, 0);
    case COPY_BUFFER_TO_IMAGE:
        return CALL(CopyBufferToImage, on->memory, on->image, 0, to, region);
    case COPY_IMAGE:
        return CALL(CopyImage, on->image, on->image, from, to, region);
    case COPY_IMAGE_TO_BUFFER:
        return CALL(CopyImageToBuffer, on->image, on->memory, from, region, at);
    case FILL_BUFFER:
        return CALL(FillBuffer, on->memory, "x", 1, at, 4);
    case FILL_IMAGE:
        return CALL(FillImage, on->image, (cl_uint[4]){0}, to, region);
    case SVM_MEMCPY:
        return CALL(SVMMemcpy, on->shared + at, on->shared, 4);
    case SVM_MEM_FILL:
        return CALL(SVMMemFill, on->shared + at, "x", 1, 4);
    default:
        return CALL(NDRangeKernel, on->kernel, 1, NULL, region, NULL);
    }
}

TEST_LOOP(every_command_checks_its_parameters, KIND_COUNT)
{
#define TRY(...) record(kind, &objects, 4, (struct call){.buffer = buffer, __VA_ARGS__})
    enum kind kind = iteration;
    struct objects objects = make_objects(fixture.context, kind);
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    cl_sync_point_khr first, second;
    EXPECT_OK(TRY(.sync_point = &first, .properties = (cl_properties[]){0}));

    EXPECT_ERROR(CL_INVALID_COMMAND_BUFFER_KHR, record(kind, &objects, 4, (struct call){0}));
    EXPECT_REFUSAL(CL_INVALID_COMMAND_QUEUE, "must be NULL", TRY(.queue = fixture.queue));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "propert",
                   TRY(.properties = PROPERTIES(CL_COMMAND_BUFFER_FLAGS_KHR, 0)));
    const cl_int bad_list = CL_INVALID_SYNC_POINT_WAIT_LIST_KHR;
    EXPECT_REFUSAL(bad_list, "is NULL", TRY(.wait_count = 1));
    EXPECT_REFUSAL(bad_list, "is not NULL", TRY(.wait_list = &first));
    EXPECT_REFUSAL(bad_list, "entry 1",
                   TRY(.wait_count = 2, .wait_list = (cl_sync_point_khr[]){first, first + 1}));
    if (kind != LAUNCH)
        EXPECT_REFUSAL(CL_INVALID_VALUE, "mutable handle", TRY(.handle = &(cl_mutable_command_khr){NULL}));

    struct call plain = {.buffer = buffer};
    if (kind != BARRIER && kind != LAUNCH)
        EXPECT_ERROR(CL_INVALID_VALUE, record(kind, &objects, 5, plain));
    if (kind == COPY_BUFFER || kind == COPY_BUFFER_RECT || kind == COPY_IMAGE || kind == SVM_MEMCPY)
        EXPECT_REFUSAL(CL_MEM_COPY_OVERLAP, "overlap", record(kind, &objects, 3, plain));
    if (kind != BARRIER && kind != SVM_MEMCPY && kind != SVM_MEM_FILL) {
        struct objects foreign = make_objects(make_other_context(), kind);
        EXPECT_REFUSAL(CL_INVALID_CONTEXT, "different contexts", record(kind, &foreign, 4, plain));
    }

    /* No refused command has left a node. */
    EXPECT_OK(TRY(.wait_count = 1, .wait_list = &first, .sync_point = &second));
    ck_assert_uint_eq(second, first + 1);
    finalize(buffer);
    EXPECT_REFUSAL(CL_INVALID_OPERATION, "is finalized", TRY());
    replay(buffer);
}

static cl_int record_with(cl_command_buffer_khr buffer, cl_kernel kernel, const cl_properties *properties,
                          const size_t *local_size)
{
    return KHR(clCommandNDRangeKernel)(buffer, NULL, properties, kernel, 1, NULL, SIZES(2), local_size,
                                       ALONE);
}

TEST(a_launch_is_checked_when_it_is_recorded)
{
    cl_kernel kernel = build_append();
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    const cl_properties fields = CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR;
    EXPECT_REFUSAL(CL_INVALID_KERNEL, "not a kernel", record_with(buffer, NULL, NULL, NULL));
    EXPECT_REFUSAL(CL_INVALID_KERNEL_ARGS, "not set",
                   record_with(buffer, kernel, PROPERTIES(fields, CL_MUTABLE_DISPATCH_ARGUMENTS_KHR), NULL));

    SET_ARGS(kernel, ARG(make_buffer(8, NULL)), ARG(1));
    EXPECT_REFUSAL(CL_INVALID_WORK_DIMENSION, "work_dim",
                   RECORD(NDRangeKernel, buffer, kernel, 4, NULL, SIZES(1, 1, 1, 1), NULL, ALONE));
    EXPECT_REFUSAL(CL_INVALID_WORK_ITEM_SIZE, "limit", record_with(buffer, kernel, NULL, SIZES(1 << 30)));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "unknown bit",
                   record_with(buffer, kernel, PROPERTIES(fields, 32), NULL));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "repeated",
                   record_with(buffer, kernel, PROPERTIES(fields, 1, fields, 1), NULL));

    const cl_properties promise = CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR;
    const cl_properties *of_launch = PROPERTIES(CL_MUTABLE_DISPATCH_ASSERTS_KHR, promise);
    EXPECT_REFUSAL(CL_INVALID_VALUE, "needs a local size", record_with(buffer, kernel, of_launch, NULL));
    EXPECT_OK(record_with(buffer, kernel, of_launch, SIZES(1)));
    buffer = CREATE(KHR(clCreateCommandBuffer), 1, &fixture.queue,
                    PROPERTIES(CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, promise));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "needs a local size", record_with(buffer, kernel, NULL, NULL));
    EXPECT_OK(record_with(buffer, kernel, NULL, SIZES(1)));
}

TEST(enqueuing_checks_the_state_the_queue_and_the_wait_list)
{
    clEnqueueCommandBufferKHR_fn enqueue = KHR(clEnqueueCommandBuffer);
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    EXPECT_REFUSAL(CL_INVALID_OPERATION, "not been finalized", enqueue(0, NULL, buffer, 0, NULL, NULL));
    finalize(buffer);
    EXPECT_REFUSAL(CL_INVALID_OPERATION, "already", KHR(clFinalizeCommandBuffer)(buffer));

    cl_command_queue queues[] = {fixture.queue, fixture.queue};
    EXPECT_REFUSAL(CL_INVALID_VALUE, "one queue", enqueue(1, NULL, buffer, 0, NULL, NULL));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "one queue", enqueue(0, queues, buffer, 0, NULL, NULL));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "one queue", enqueue(2, queues, buffer, 0, NULL, NULL));
    queues[0] = NULL;
    EXPECT_REFUSAL(CL_INVALID_COMMAND_QUEUE, "not a queue", enqueue(1, queues, buffer, 0, NULL, NULL));
    cl_context other = make_other_context();
    queues[0] = CREATE(clCreateCommandQueue, other, fixture.device, 0);
    EXPECT_REFUSAL(CL_INVALID_CONTEXT, "different contexts", enqueue(1, queues, buffer, 0, NULL, NULL));

    cl_event foreign = CREATE(clCreateUserEvent, other);
    EXPECT_REFUSAL(CL_INVALID_CONTEXT, "another context", enqueue(0, NULL, buffer, 1, &foreign, NULL));
    EXPECT_REFUSAL(CL_INVALID_EVENT_WAIT_LIST, "is NULL", enqueue(0, NULL, buffer, 1, NULL, NULL));
    EXPECT_REFUSAL(CL_INVALID_EVENT_WAIT_LIST, "not an event",
                   enqueue(0, NULL, buffer, 1, &(cl_event){NULL}, NULL));
    replay(buffer);
}

TEST(a_queue_of_another_device_is_refused)
{
    if (QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_COMPUTE_UNITS) < 2)
        return;
    cl_device_id devices[] = {fixture.device, NULL};
    const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                     CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    EXPECT_OK(clCreateSubDevices(fixture.device, one_unit, 1, &devices[1], NULL));
    cl_context context = CREATE(clCreateContext, NULL, 2, devices, collect_message, NULL);
    cl_command_queue whole = CREATE(clCreateCommandQueue, context, devices[0], 0);
    cl_command_buffer_khr buffer =
        make_command_buffer(CREATE(clCreateCommandQueue, context, devices[1], 0), 0);
    finalize(buffer);
    EXPECT_REFUSAL(CL_INVALID_DEVICE, "another device",
                   KHR(clEnqueueCommandBuffer)(1, &whole, buffer, 0, NULL, NULL));
    replay(buffer);
}

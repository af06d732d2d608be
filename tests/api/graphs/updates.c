/* Command buffers: changing a recorded launch. */
#include "common.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

typedef cl_mutable_dispatch_config_khr config;

/* The members of a configuration that set one argument. */
#define SETTING(index, value)                                                                                \
    .num_args = 1, .arg_list = &(cl_mutable_dispatch_arg_khr)                                                \
    {                                                                                                        \
        index, sizeof(__typeof__(value)), (__typeof__(value)[])                                              \
        {                                                                                                    \
            value                                                                                            \
        }                                                                                                    \
    }
#define UPDATE(buffer, ...)                                                                                  \
    update(buffer, (config[]){__VA_ARGS__}, sizeof((config[]){__VA_ARGS__}) / sizeof(config))

static cl_int update(cl_command_buffer_khr buffer, const config *configs, cl_uint count)
{
    cl_command_buffer_update_type_khr types[count];
    const void *pointers[count];
    for (cl_uint i = 0; i < count; i++) {
        types[i] = CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR;
        pointers[i] = &configs[i];
    }
    return KHR(clUpdateMutableCommands)(buffer, count, types, pointers);
}

static cl_command_buffer_khr make_mutable_buffer(void)
{
    return make_command_buffer(fixture.queue,
                               CL_COMMAND_BUFFER_MUTABLE_KHR | CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR);
}

static cl_int record_with_fields(cl_command_buffer_khr buffer, cl_kernel kernel,
                                 cl_mutable_dispatch_fields_khr fields, const size_t *local_size,
                                 cl_mutable_command_khr *command)
{
    return KHR(clCommandNDRangeKernel)(buffer, NULL,
                                       PROPERTIES(CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, fields), kernel,
                                       1, NULL, SIZES(2), local_size, 0, NULL, NULL, command);
}

static size_t size_of(cl_mutable_command_khr command, cl_mutable_command_info_khr param)
{
    return QUERY(size_t, KHR(clGetMutableCommandInfo), command, param);
}

/* A finalized buffer whose launches append 1 and then 2 to the first two of the four numbers in `x`. */
struct digits {
    cl_kernel kernel;
    cl_mem x;
    cl_command_buffer_khr buffer;
    cl_mutable_command_khr first;
    cl_mutable_command_khr second;
};

static struct digits record_digits(void)
{
    struct digits d = {
        .kernel = build_append(), .x = make_buffer(4 * sizeof(int), NULL), .buffer = make_mutable_buffer()};
    SET_ARGS(d.kernel, ARG(d.x), ARG(1));
    d.first = record_launch(d.buffer, d.kernel, 2);
    SET_ARGS(d.kernel, ARG(d.x), ARG(2));
    d.second = record_launch(d.buffer, d.kernel, 2);
    finalize(d.buffer);
    return d;
}

TEST(an_update_and_the_kernel_object_do_not_affect_each_other)
{
    struct digits d = record_digits();
    cl_mem y = make_buffer(2 * sizeof(int), NULL);
    SET_ARGS(d.kernel, ARG(y), ARG(9));
    EXPECT_OK(UPDATE(d.buffer, {d.first, SETTING(1, 3)}));
    replay(d.buffer);
    launch(d.kernel, 1, 0);
    EXPECT_BUFFER(d.x, int, 32, 32, 0, 0);
    EXPECT_BUFFER(y, int, 9, 0);

    EXPECT_OK(UPDATE(d.buffer, {d.first, SETTING(0, y)}));
    replay(d.buffer);
    EXPECT_BUFFER(d.x, int, 322, 322, 0, 0);
    EXPECT_BUFFER(y, int, 93, 3);
}

TEST(configurations_for_one_command_add_up)
{
    struct digits d = record_digits();
    EXPECT_OK(UPDATE(d.buffer, {d.second, SETTING(1, 8)}, {d.first, .global_work_size = SIZES(3)},
                     {d.second, .global_work_offset = SIZES(2), .work_dim = 1}, {d.second, SETTING(1, 5)}));
    replay(d.buffer);
    EXPECT_BUFFER(d.x, int, 1, 1, 15, 5);
}

TEST(a_range_may_become_empty_and_grow_again)
{
    struct digits d = record_digits();
    EXPECT_OK(UPDATE(d.buffer, {d.first, .global_work_size = SIZES(0)}));
    replay(d.buffer);
    EXPECT_OK(UPDATE(d.buffer, {d.first, .global_work_size = SIZES(4)}));
    replay(d.buffer);
    EXPECT_BUFFER(d.x, int, 212, 212, 1, 1);
}

TEST(sets_shared_pointers_local_sizes_and_execution_information)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void reverse(global int *out, local int *a, local int *b) {
                                        size_t i = get_local_id(0), last = get_local_size(0) - 1;
                                        a[i] = i;
                                        b[i] = 1000;
                                        barrier(CLK_LOCAL_MEM_FENCE);
                                        out[get_global_id(0)] = a[last - i] + b[last - i];
                                    }),
                                    "");
    SET_ARGS(kernel, ARG(make_buffer(sizeof(int), NULL)), LOCAL(sizeof(int)), LOCAL(sizeof(int)));
    cl_command_buffer_khr buffer = make_mutable_buffer();
    cl_mutable_command_khr command = record_launch(buffer, kernel, 1);
    finalize(buffer);

    int *out = clSVMAlloc(fixture.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 512 * sizeof *out, 0);
    cl_mutable_dispatch_arg_khr locals[] = {{1, 256 * sizeof(int), NULL}, {2, 256 * sizeof(int), NULL}};
    cl_mutable_dispatch_arg_khr pointer = {0, 0, out};
    cl_mutable_dispatch_exec_info_khr info = {CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof out, (void *)&out};
    EXPECT_OK(UPDATE(buffer, {command, 2, 1, 1, 0, locals, &pointer, &info, NULL, SIZES(512), SIZES(256)}));
    replay(buffer);
    for (int i = 0; i < 512; i++)
        ck_assert_int_eq(out[i], 1255 - i % 256);
}

/* The first code was made for two buffers that do not overlap. */
TEST(an_update_chooses_the_code_anew)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *a, global int *b) {
                                        a[0] = 1;
                                        b[0] = 2;
                                        a[1] = a[0];
                                    }),
                                    "");
    cl_mem a = make_buffer(2 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(a), ARG(make_buffer(sizeof(int), NULL)));
    cl_command_buffer_khr buffer = make_mutable_buffer();
    cl_mutable_command_khr command = record_launch(buffer, kernel, 1);
    finalize(buffer);
    replay(buffer);
    EXPECT_BUFFER(a, int, 1, 1);
    EXPECT_OK(UPDATE(buffer, {command, SETTING(1, a)}));
    replay(buffer);
    EXPECT_BUFFER(a, int, 2, 2);
}

TEST(pending_submissions_keep_the_launches_that_they_were_enqueued_with)
{
    struct digits d = record_digits();
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    for (int digit = 3; digit <= 5; digit++) {
        EXPECT_OK(clReleaseEvent(submit(d.buffer, NULL, gate)));
        EXPECT_OK(UPDATE(d.buffer, {d.second, SETTING(1, digit), .global_work_size = SIZES(digit - 1)}));
    }
    EXPECT_OK(KHR(clReleaseCommandBuffer)(d.buffer));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_BUFFER(d.x, int, 121314, 121314, 4, 0);
}

static void CL_CALLBACK note_destruction(cl_mem memory __attribute__((unused)), void *destroyed)
{
    atomic_store((atomic_bool *)destroyed, true);
}

TEST(a_replaced_argument_lasts_until_the_pending_submission_ends)
{
    static atomic_bool destroyed;
    struct digits d = record_digits();
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    cl_event pending = submit(d.buffer, NULL, gate);
    cl_mem y = make_buffer(2 * sizeof(int), NULL);
    EXPECT_OK(UPDATE(d.buffer, {d.first, SETTING(0, y)}, {d.second, SETTING(0, y)}));
    EXPECT_OK(clSetMemObjectDestructorCallback(d.x, note_destruction, &destroyed));
    EXPECT_OK(clReleaseMemObject(d.x));
    ck_assert(!atomic_load(&destroyed));

    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_completion(pending);
    while (!atomic_load(&destroyed))
        usleep(1000);
    replay(d.buffer);
    EXPECT_BUFFER(y, int, 12, 12);
}

static atomic_bool stop_updating;

static void *keep_updating(void *data)
{
    const struct digits *d = data;
    for (int i = 0; !atomic_load(&stop_updating); i++)
        EXPECT_OK(UPDATE(d->buffer, {d->first, SETTING(1, i % 10)}, {d->second, SETTING(1, 9 - i % 10)}));
    return NULL;
}

TEST(a_submission_sees_all_of_an_update_or_none)
{
    struct digits d = record_digits();
    EXPECT_OK(UPDATE(d.buffer, {d.second, SETTING(1, 8)}));
    pthread_t threads[2];
    for (size_t i = 0; i < JET_COUNT(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, keep_updating, &d), 0);
    for (int i = 0; i < 500; i++) {
        int number = 0;
        EXPECT_OK(clEnqueueWriteBuffer(fixture.queue, d.x, CL_TRUE, 0, 2 * sizeof number, (int[2]){0}, 0,
                                       NULL, NULL));
        replay(d.buffer);
        read_buffer(d.x, sizeof number, &number);
        ck_assert_int_eq(number / 10 + number % 10, 9);
    }
    atomic_store(&stop_updating, true);
    for (size_t i = 0; i < JET_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
}

TEST(arguments_may_be_set_after_finalizing)
{
    cl_kernel kernel = build_append();
    cl_mem x = make_buffer(2 * sizeof(int), NULL);
    cl_command_buffer_khr buffer = make_mutable_buffer();
    cl_mutable_command_khr first, second;
    const cl_mutable_dispatch_fields_khr arguments = CL_MUTABLE_DISPATCH_ARGUMENTS_KHR;
    EXPECT_REFUSAL(CL_INVALID_KERNEL_ARGS, "not set",
                   record_with_fields(buffer, kernel, CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, NULL, &first));
    EXPECT_REFUSAL(CL_INVALID_KERNEL_ARGS, "not set",
                   RECORD(NDRangeKernel, buffer, kernel, 1, NULL, SIZES(2), NULL, ALONE));
    EXPECT_REFUSAL(CL_INVALID_WORK_ITEM_SIZE, "limit",
                   record_with_fields(buffer, kernel, arguments, SIZES(1 << 30), &first));
    EXPECT_OK(record_with_fields(buffer, kernel, arguments, NULL, &first));
    second = record_launch(buffer, kernel, 1);
    finalize(buffer);

    const config steps[] = {
        {second, SETTING(1, 2)}, {first, SETTING(0, x)}, {first, SETTING(1, 1)}, {second, SETTING(0, x)}};
    for (size_t i = 0; i < JET_COUNT(steps); i++) {
        ck_assert_uint_eq(state_of(buffer), CL_COMMAND_BUFFER_STATE_FINALIZED_KHR);
        EXPECT_REFUSAL(CL_INVALID_OPERATION, "not all set",
                       KHR(clEnqueueCommandBuffer)(0, NULL, buffer, 0, NULL, NULL));
        EXPECT_OK(update(buffer, &steps[i], 1));
    }
    ck_assert_uint_eq(state_of(buffer), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    replay(buffer);
    EXPECT_BUFFER(x, int, 12, 1);
}

TEST(a_refused_update_changes_nothing)
{
    struct digits d = record_digits();
    cl_mutable_command_khr foreign = record_launch(make_mutable_buffer(), d.kernel, 1);
    cl_mutable_dispatch_arg_khr arg = {1, 0, NULL};
    cl_mutable_dispatch_exec_info_khr info = {0, 0, NULL};
    const struct {
        cl_int code;
        const char *reason;
        config config;
    } faults[] = {
        {CL_INVALID_MUTABLE_COMMAND_KHR, "not a command", {.command = NULL}},
        {CL_INVALID_MUTABLE_COMMAND_KHR, "not a command", {.command = foreign}},
        {CL_INVALID_VALUE, "count", {d.second, .num_args = 1}},
        {CL_INVALID_VALUE, "count", {d.second, .num_svm_args = 1}},
        {CL_INVALID_VALUE, "count", {d.second, .num_exec_infos = 1}},
        {CL_INVALID_VALUE, "count", {d.second, .arg_list = &arg}},
        {CL_INVALID_VALUE, "count", {d.second, .arg_svm_list = &arg}},
        {CL_INVALID_VALUE, "count", {d.second, .exec_info_list = &info}},
        {CL_INVALID_OPERATION, "work_dim", {d.second, .work_dim = 2}},
        {CL_INVALID_OPERATION,
         "uniform",
         {d.second, .global_work_size = SIZES(3), .local_work_size = SIZES(2)}},
        {CL_INVALID_ARG_INDEX, "index 2", {d.second, SETTING(2, 0)}},
        {CL_INVALID_ARG_SIZE, "4 bytes", {d.second, SETTING(1, 0L)}},
        {CL_INVALID_MEM_OBJECT, "needs a buffer", {d.second, SETTING(0, fixture.queue)}},
        {CL_INVALID_ARG_VALUE, "pointer", {d.second, .num_svm_args = 1, .arg_svm_list = &arg}},
        {CL_INVALID_VALUE, "unknown", {d.second, .num_exec_infos = 1, .exec_info_list = &info}},
        {CL_INVALID_GLOBAL_OFFSET, "overflows", {d.second, .global_work_offset = SIZES(SIZE_MAX)}},
        {CL_INVALID_WORK_GROUP_SIZE, "is 0", {d.second, .local_work_size = SIZES(0)}},
    };
    for (size_t i = 0; i < JET_COUNT(faults); i++)
        EXPECT_REFUSAL(
            faults[i].code, faults[i].reason,
            UPDATE(d.buffer, {d.first, SETTING(1, 9), .global_work_size = SIZES(4)}, faults[i].config));

    ck_assert_uint_eq(size_of(d.first, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR), 2);
    replay(d.buffer);
    EXPECT_OK(UPDATE(d.buffer, {.command = d.first}, {.command = d.second}));
    replay(d.buffer);
    EXPECT_BUFFER(d.x, int, 1212, 1212, 0, 0);
}

/* This fault shows only when the launches are made, after those of the commands before it. */
TEST(an_update_that_needs_too_much_local_memory_changes_nothing)
{
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global int *x, int n, local int *unused) { *x += n; }), "");
    cl_mem x = make_buffer(sizeof(int), NULL);
    SET_ARGS(kernel, ARG(x), ARG(1), LOCAL(4));
    cl_command_buffer_khr buffer = make_mutable_buffer();
    cl_mutable_command_khr first = record_launch(buffer, kernel, 1),
                           second = record_launch(buffer, kernel, 1);
    finalize(buffer);
    cl_program program = QUERY(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    cl_uint program_references = QUERY(cl_uint, clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT);
    cl_uint memory_references = QUERY(cl_uint, clGetMemObjectInfo, x, CL_MEM_REFERENCE_COUNT);

    cl_mutable_dispatch_arg_khr huge = {2, (size_t)1 << 40, NULL};
    EXPECT_REFUSAL(CL_OUT_OF_RESOURCES, "local memory",
                   UPDATE(buffer, {first, SETTING(1, 10)}, {second, .num_args = 1, .arg_list = &huge}));
    ck_assert_uint_eq(QUERY(cl_uint, clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT),
                      program_references);
    ck_assert_uint_eq(QUERY(cl_uint, clGetMemObjectInfo, x, CL_MEM_REFERENCE_COUNT), memory_references);
    replay(buffer);
    EXPECT_BUFFER(x, int, 2);
}

TEST(groups_that_are_not_uniform_must_stay_so)
{
    cl_kernel kernel = build_append();
    cl_mem x = make_buffer(4 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(x), ARG(1));
    cl_command_buffer_khr buffer = make_mutable_buffer();
    cl_mutable_command_khr command;
    EXPECT_OK(record_with_fields(buffer, kernel, CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, SIZES(3), &command));
    finalize(buffer);
    EXPECT_REFUSAL(CL_INVALID_OPERATION, "uniform", UPDATE(buffer, {command, .global_work_size = SIZES(3)}));
    EXPECT_OK(UPDATE(buffer, {command, .global_work_size = SIZES(4)}));
    replay(buffer);
    EXPECT_BUFFER(x, int, 1, 1, 1, 1);
}

TEST(only_the_updatable_fields_can_change)
{
    enum {
        FIELD_COUNT = 5,
    };
    cl_kernel kernel = build_append();
    SET_ARGS(kernel, ARG(make_buffer(8, NULL)), ARG(1));
    cl_command_buffer_khr buffer = make_mutable_buffer();
    cl_mutable_command_khr commands[FIELD_COUNT];
    for (int bit = 0; bit < FIELD_COUNT; bit++)
        EXPECT_OK(record_with_fields(buffer, kernel, 1 << bit, NULL, &commands[bit]));
    finalize(buffer);

    cl_mutable_dispatch_exec_info_khr info = {CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void *), (void *)&buffer};
    struct {
        cl_mutable_dispatch_fields_khr field;
        config config;
    } changes[] = {
        {CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR, {.global_work_offset = SIZES(1)}},
        {CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, {.global_work_size = SIZES(1)}},
        {CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR, {.local_work_size = SIZES(1)}},
        {CL_MUTABLE_DISPATCH_ARGUMENTS_KHR, {SETTING(1, 2)}},
        {CL_MUTABLE_DISPATCH_ARGUMENTS_KHR,
         {.num_svm_args = 1, .arg_svm_list = &(cl_mutable_dispatch_arg_khr){0}}},
        {CL_MUTABLE_DISPATCH_EXEC_INFO_KHR, {.num_exec_infos = 1, .exec_info_list = &info}},
    };
    for (int bit = 0; bit < FIELD_COUNT; bit++) {
        for (size_t i = 0; i < JET_COUNT(changes); i++) {
            changes[i].config.command = commands[bit];
            if (changes[i].field == 1U << bit)
                EXPECT_OK(update(buffer, &changes[i].config, 1));
            else
                EXPECT_REFUSAL(CL_INVALID_OPERATION, "updatable fields",
                               update(buffer, &changes[i].config, 1));
        }
    }
}

TEST(an_update_checks_the_buffer_and_its_lists)
{
    clUpdateMutableCommandsKHR_fn call = KHR(clUpdateMutableCommands);
    cl_command_buffer_khr fixed = make_command_buffer(fixture.queue, 0), buffer = make_mutable_buffer();
    finalize(fixed);
    EXPECT_REFUSAL(CL_INVALID_OPERATION, "CL_COMMAND_BUFFER_MUTABLE_KHR", call(fixed, 0, NULL, NULL));
    EXPECT_REFUSAL(CL_INVALID_OPERATION, "not been finalized", call(buffer, 0, NULL, NULL));
    finalize(buffer);
    EXPECT_OK(call(buffer, 0, NULL, NULL));

    cl_command_buffer_update_type_khr type = CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR, unknown = 1;
    const void *one = &(config){0}, *none = NULL;
    EXPECT_REFUSAL(CL_INVALID_VALUE, "count", call(buffer, 0, &type, NULL));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "count", call(buffer, 0, NULL, &one));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "count", call(buffer, 1, &type, NULL));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "count", call(buffer, 1, NULL, &one));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "is NULL", call(buffer, 1, &type, &none));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "type 1", call(buffer, 1, &unknown, &one));
}

TEST(a_command_answers_queries)
{
    struct digits d = record_digits();
    clGetMutableCommandInfoKHR_fn get = KHR(clGetMutableCommandInfo);
    ck_assert_ptr_eq(QUERY(cl_command_queue, get, d.first, CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR),
                     fixture.queue);
    ck_assert_ptr_eq(QUERY(cl_command_buffer_khr, get, d.first, CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR),
                     d.buffer);
    ck_assert_uint_eq(QUERY(cl_command_type, get, d.first, CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR),
                      CL_COMMAND_NDRANGE_KERNEL);
    ck_assert_ptr_eq(QUERY(cl_kernel, get, d.first, CL_MUTABLE_DISPATCH_KERNEL_KHR), d.kernel);
    ck_assert_uint_eq(size_of(d.first, CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR), 0);
    ck_assert_uint_eq(size_of(d.first, CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR), 0);
    EXPECT_OK(UPDATE(d.buffer, {d.first, .global_work_offset = SIZES(1), .global_work_size = SIZES(6),
                                .local_work_size = SIZES(3)}));
    ck_assert_uint_eq(size_of(d.first, CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR), 1);
    ck_assert_uint_eq(size_of(d.first, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR), 6);
    ck_assert_uint_eq(size_of(d.first, CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR), 3);

    size_t size, values[3];
    EXPECT_OK(get(d.first, CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR, 0, NULL, &size));
    ck_assert_uint_eq(size, 0);
    EXPECT_ERROR(CL_INVALID_MUTABLE_COMMAND_KHR, get(NULL, CL_MUTABLE_DISPATCH_KERNEL_KHR, 0, NULL, &size));
    EXPECT_REFUSAL(CL_INVALID_VALUE, "not a query",
                   get(d.first, CL_COMMAND_BUFFER_STATE_KHR, 0, NULL, &size));

    /* A buffer that is not mutable gives handles too. */
    const cl_properties *given = PROPERTIES(CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, 0);
    cl_mutable_command_khr box;
    EXPECT_OK(KHR(clCommandNDRangeKernel)(make_command_buffer(fixture.queue, 0), NULL, given, d.kernel, 3,
                                          NULL, SIZES(4, 5, 6), NULL, 0, NULL, NULL, &box));
    ck_assert_uint_eq(QUERY(cl_uint, get, box, CL_MUTABLE_DISPATCH_DIMENSIONS_KHR), 3);
    EXPECT_OK(get(box, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, sizeof values, values, NULL));
    ck_assert_mem_eq(values, SIZES(4, 5, 6), sizeof values);
    EXPECT_OK(get(box, CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR, sizeof values, values, NULL));
    ck_assert_mem_eq(values, given, sizeof values);
    EXPECT_REFUSAL(CL_INVALID_VALUE, "room for 8",
                   get(box, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, 8, values, NULL));
}

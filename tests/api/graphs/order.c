/* Command buffers: the order among their commands, and among their submissions. */
#include "common.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static cl_command_queue make_unordered_queue(void)
{
    return make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static cl_int status_of(cl_event event)
{
    return QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/* A finalized buffer that appends 1 and then 2 to the number in `x`. */
static cl_command_buffer_khr record_two_digits(cl_kernel append, cl_mem x, cl_command_buffer_flags_khr flags)
{
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, flags);
    for (int digit = 1; digit <= 2; digit++) {
        SET_ARGS(append, ARG(x), ARG(digit));
        record_launch(buffer, append, 1);
    }
    finalize(buffer);
    return buffer;
}

TEST(a_submission_takes_its_place_in_the_queue)
{
    cl_kernel append = build_append();
    cl_mem x = make_buffer(sizeof(int), NULL);
    cl_command_buffer_khr buffer = record_two_digits(append, x, 0);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    SET_ARGS(append, ARG(x), ARG(7));
    EXPECT_OK(clEnqueueTask(fixture.queue, append, 1, &gate, NULL));
    cl_event first = submit(buffer, NULL, NULL);
    EXPECT_OK(KHR(clEnqueueCommandBuffer)(0, NULL, buffer, 0, NULL, NULL));
    EXPECT_OK(clEnqueueTask(fixture.queue, append, 0, NULL, NULL));
    ck_assert_int_gt(status_of(first), CL_RUNNING);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_BUFFER(x, int, 712127);
}

TEST(a_failed_wait_list_event_stops_only_that_submission)
{
    cl_mem x = make_buffer(sizeof(int), NULL);
    cl_command_buffer_khr buffer = record_two_digits(build_append(), x, 0);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    cl_event doomed = submit(buffer, NULL, gate);
    EXPECT_OK(clSetUserEventStatus(gate, -1));
    EXPECT_ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &doomed));
    ck_assert_int_lt(status_of(doomed), 0);
    EXPECT_BUFFER(x, int, 0);
    replay(buffer);
    EXPECT_BUFFER(x, int, 12);
}

TEST(a_pending_submission_outlives_its_buffer)
{
    cl_kernel append = build_append();
    cl_mem x = make_buffer(sizeof(int), NULL);
    cl_command_buffer_khr buffer = record_two_digits(append, x, CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    cl_event pending = submit(buffer, NULL, gate);
    EXPECT_OK(KHR(clReleaseCommandBuffer)(buffer));
    EXPECT_OK(clReleaseKernel(append));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_completion(pending);
    EXPECT_BUFFER(x, int, 12);
}

TEST(a_later_submission_may_overtake_a_pending_one)
{
    cl_mem x = make_buffer(sizeof(int), NULL);
    cl_command_buffer_khr buffer =
        record_two_digits(build_append(), x, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR);
    cl_command_queue queue = make_unordered_queue();
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    cl_event held = submit(buffer, queue, gate);
    expect_completion(submit(buffer, queue, NULL));
    EXPECT_BUFFER(x, int, 12);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect_completion(held);
    EXPECT_BUFFER(x, int, 1212);
}

struct resubmission {
    cl_command_buffer_khr buffer;
    cl_event done;
};

static void CL_CALLBACK submit_again(cl_event event __attribute__((unused)), cl_int status, void *data)
{
    const struct resubmission *again = data;
    cl_int error = KHR(clEnqueueCommandBuffer)(0, NULL, again->buffer, 0, NULL, NULL);
    clSetUserEventStatus(again->done, status == CL_COMPLETE ? error : status);
}

TEST(a_callback_may_submit_the_buffer_again)
{
    cl_mem x = make_buffer(sizeof(int), NULL);
    struct resubmission again = {record_two_digits(build_append(), x, 0),
                                 CREATE(clCreateUserEvent, fixture.context)};
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    EXPECT_OK(clSetEventCallback(submit(again.buffer, NULL, gate), CL_COMPLETE, submit_again, &again));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &again.done));
    EXPECT_BUFFER(x, int, 1212);
}

/* Each of two launches announces itself and waits for the other, so neither ends unless both run. */
TEST_LOOP(independent_launches_run_side_by_side, 3)
{
    enum {
        TWO_ROOTS,
        AFTER_A_ROOT,
        TWO_SUBMISSIONS,
    };
    if (QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_COMPUTE_UNITS) < 2)
        return;
    cl_kernel meet = build_kernel(SOURCE(kernel void meet(volatile global int *arrivals) {
                                      atomic_inc(arrivals);
                                      while (atomic_or(arrivals, 0) % 2 != 0) {
                                      }
                                  }),
                                  "");
    cl_mem arrivals = make_buffer(sizeof(int), NULL);
    SET_ARGS(meet, ARG(arrivals));
    cl_command_buffer_khr buffer =
        make_command_buffer(make_unordered_queue(), CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR);
    cl_sync_point_khr root = 0;
    if (iteration == AFTER_A_ROOT)
        EXPECT_OK(
            RECORD(FillBuffer, buffer, make_buffer(1 << 20, NULL), "x", 1, 0, 1 << 20, 0, NULL, &root, NULL));
    for (int i = 0; i < (iteration == TWO_SUBMISSIONS ? 1 : 2); i++)
        EXPECT_OK(RECORD(NDRangeKernel, buffer, meet, 1, NULL, SIZES(1), NULL,
                         WAITING(iteration == AFTER_A_ROOT, &root, NULL)));
    finalize(buffer);

    for (int round = 1; round <= 3; round++) {
        cl_event first = submit(buffer, NULL, NULL);
        if (iteration == TWO_SUBMISSIONS)
            replay(buffer);
        expect_completion(first);
        EXPECT_BUFFER(arrivals, int, 2 * round);
    }
}

enum {
    THREADS = 3,
    SUBMISSIONS = 200,
    COUNTING_NODES = 5,
};

static void *submit_many(void *buffer)
{
    cl_command_queue queue = make_unordered_queue();
    for (int i = 0; i < SUBMISSIONS; i++)
        if (KHR(clEnqueueCommandBuffer)(1, &queue, buffer, 0, NULL, NULL) != CL_SUCCESS)
            break;
    EXPECT_OK(clFinish(queue));
    return NULL;
}

TEST_LOOP(threads_submit_one_buffer_at_once, 2)
{
    size_t size = iteration ? 1024 : 1;
    cl_kernel kernel = build_kernel(SOURCE(kernel void count(global int *total) { atomic_inc(total); }), "");
    cl_mem total = make_buffer(sizeof(int), NULL);
    SET_ARGS(kernel, ARG(total));
    cl_command_buffer_khr buffer =
        make_command_buffer(make_unordered_queue(), CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR);
    for (int i = 0; i < COUNTING_NODES; i++)
        record_launch(buffer, kernel, size);
    finalize(buffer);

    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, submit_many, buffer), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    EXPECT_BUFFER(total, int, (int)size * THREADS * SUBMISSIONS * COUNTING_NODES);
}

/*
 * Random graphs. Node n writes only row n of a table, from rows of nodes that the specification puts before
 * it. So the table has one right value, which running the nodes in the order of recording gives.
 */
enum {
    MAX_NODES = 64,
    ROW = 1 << 14, /* elements; a whole row is work for several threads */
    INPUT_ROW = MAX_NODES,
    TABLE_SIZE = (MAX_NODES + 1) * ROW,
};

struct node {
    enum {
        MIX,
        COPY,
        FILL,
        BARRIER,
    } kind;
    uint64_t ancestors; /* a bit for each node */
    cl_uint sources[2]; /* rows */
    size_t width;
    cl_sync_point_khr sync_point;
};

struct model {
    unsigned seed;
    bool in_order;
    cl_uint count;
    uint64_t before_all_later; /* the barriers, and their ancestors */
    struct node nodes[MAX_NODES];
};

static cl_uint draw(struct model *model, cl_uint limit)
{
    return (cl_uint)rand_r(&model->seed) % limit;
}

static cl_uint draw_source(struct model *model, uint64_t ancestors)
{
    for (int tries = 0; ancestors && tries < 16; tries++) {
        cl_uint row = model->count - 1 - draw(model, tries < 4 && model->count > 4 ? 4 : model->count);
        if (ancestors >> row & 1)
            return row;
    }
    return INPUT_ROW;
}

static void add_random_node(struct model *model, cl_command_buffer_khr buffer, cl_kernel mix, cl_mem table)
{
    cl_uint n = model->count;
    struct node *node = &model->nodes[n];
    cl_uint choice = draw(model, 12);
    node->kind = choice <= BARRIER ? choice : MIX;
    node->width = SIZES(4, 4, 256, ROW)[draw(model, 4)];

    cl_sync_point_khr waits[4];
    cl_uint wait_count = n > 0 ? draw(model, JET_COUNT(waits) + 1) : 0;
    node->ancestors = model->before_all_later;
    for (cl_uint i = 0; i < wait_count; i++) {
        cl_uint other = draw(model, n);
        waits[i] = model->nodes[other].sync_point;
        node->ancestors |= model->nodes[other].ancestors | 1ULL << other;
    }
    if (model->in_order || (node->kind == BARRIER && wait_count == 0))
        node->ancestors = (1ULL << n) - 1;
    for (int i = 0; i < 2; i++)
        node->sources[i] = draw_source(model, node->ancestors);

#define IN_ORDER_OF_NODE WAITING(wait_count, waits, &node->sync_point)
    size_t row_size = ROW * sizeof(cl_uint), size = node->width * sizeof(cl_uint);
    switch (node->kind) {
    case MIX:
        SET_ARGS(mix, ARG(table), ARG(n * ROW), ARG(node->sources[0] * ROW), ARG(node->sources[1] * ROW));
        EXPECT_OK(RECORD(NDRangeKernel, buffer, mix, 1, NULL, &node->width, NULL, IN_ORDER_OF_NODE));
        break;
    case COPY:
        EXPECT_OK(RECORD(CopyBuffer, buffer, table, table, node->sources[0] * row_size, n * row_size, size,
                         IN_ORDER_OF_NODE));
        break;
    case FILL:
        EXPECT_OK(RECORD(FillBuffer, buffer, table, &n, sizeof n, n * row_size, size, IN_ORDER_OF_NODE));
        break;
    case BARRIER:
        EXPECT_OK(RECORD(BarrierWithWaitList, buffer, IN_ORDER_OF_NODE));
        model->before_all_later |= node->ancestors | 1ULL << n;
    }
    model->count++;
}

static void run_model(const struct model *model, cl_uint *table)
{
    for (cl_uint n = 0; n < model->count; n++) {
        const struct node *node = &model->nodes[n];
        cl_uint *row = table + n * ROW;
        const cl_uint *a = table + node->sources[0] * ROW, *b = table + node->sources[1] * ROW;
        for (size_t i = 0; i < node->width && node->kind != BARRIER; i++) {
            if (node->kind == MIX)
                row[i] = row[i] * 3 + a[i] * 5 + b[ROW - 1 - i] * 7 + b[i];
            else
                row[i] = node->kind == COPY ? a[i] : n;
        }
    }
}

TEST(random_graphs_agree_with_a_model)
{
    cl_kernel mix = build_kernel(SOURCE(kernel void mix_rows(global uint * table, uint row, uint a, uint b) {
                                     uint i = get_global_id(0);
                                     table[row + i] = table[row + i] * 3 + table[a + i] * 5 +
                                                      table[b + (1 << 14) - 1 - i] * 7 + table[b + i];
                                 }),
                                 "");
    cl_command_queue unordered = make_unordered_queue();
    cl_uint *expected = allocate(TABLE_SIZE * sizeof *expected);
    for (cl_uint i = 0; i < TABLE_SIZE; i++)
        expected[i] = i * 2654435761U;
    cl_mem table = make_buffer(TABLE_SIZE * sizeof *expected, expected);
    for (unsigned seed = 1; seed <= 32; seed++) {
        struct model model = {.seed = seed, .in_order = seed % 8 == 0};
        cl_command_buffer_khr buffer = make_command_buffer(model.in_order ? fixture.queue : unordered, 0);
        for (cl_uint count = 1 + draw(&model, MAX_NODES); count > 0; count--)
            add_random_node(&model, buffer, mix, table);
        finalize(buffer);

        /* The order is that of the recording's queue, whichever queue runs it. */
        cl_event first = submit(buffer, fixture.queue, NULL);
        cl_event second = submit(buffer, unordered, first);
        EXPECT_OK(KHR(clReleaseCommandBuffer)(buffer));
        expect_completion(second);
        expect_completion(first);
        run_model(&model, expected);
        run_model(&model, expected);
        EXPECT_ELEMENTS(table, expected, model.count * ROW);
    }
}

/* Neither a long chain nor a wide join is limited by a stack or a table. */
TEST_LOOP(a_buffer_may_be_large, 2)
{
    enum {
        COUNT = 20000,
    };
    cl_uint *cells = allocate((COUNT + 1) * sizeof *cells), *copy = allocate(COUNT * sizeof *copy);
    bool is_chain = iteration == 0;
    clCommandSVMMemcpyKHR_fn record_copy = KHR(clCommandSVMMemcpy);
    cl_command_buffer_khr buffer = make_command_buffer(is_chain ? fixture.queue : make_unordered_queue(), 0);
    cl_int error = CL_SUCCESS;
    for (int i = 1; i <= COUNT && error == CL_SUCCESS; i++)
        error =
            record_copy(buffer, NULL, NULL, &cells[i], &cells[is_chain ? i - 1 : 0], sizeof *cells, ALONE);
    EXPECT_OK(error);
    EXPECT_OK(RECORD(BarrierWithWaitList, buffer, ALONE));
    EXPECT_OK(RECORD(SVMMemcpy, buffer, copy, cells + 1, COUNT * sizeof *copy, ALONE));
    finalize(buffer);

    for (cells[0] = 1; cells[0] <= 2; cells[0]++) {
        replay(buffer);
        int right = 0;
        for (int i = 0; i < COUNT; i++)
            right += copy[i] == cells[0];
        ck_assert_int_eq(right, COUNT);
    }
}

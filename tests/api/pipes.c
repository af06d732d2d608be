/* Pipes, from source and from SPIR-V. */
#include "graphs/common.h"
#include "ways.h"

#include <stdlib.h>

static cl_mem make_pipe(cl_uint packet_size, cl_uint max_packets)
{
    return CREATE(clCreatePipe, fixture.context, 0, packet_size, max_packets, NULL);
}

static cl_kernel bind(cl_program program, const char *name, cl_mem pipe, cl_mem counts)
{
    cl_kernel kernel = make_kernel(program, name);
    SET_ARGS(kernel, ARG(pipe), ARG(counts));
    return kernel;
}

static int *take_counts(cl_mem buffer, size_t count)
{
    int *counts = allocate(count * sizeof(int));
    read_buffer(buffer, count * sizeof(int), counts);
    return counts;
}

/* Each value that is written counts up, and each that is read counts down. */
static const char counting[] = SOURCE(
    kernel void give(write_only pipe int p, global int *counts) {
        int id = get_global_id(0);
        if (id % 7 != 3 && write_pipe(p, &id) == 0)
            counts[id]++;
    } kernel void take(read_only pipe int p, global int *counts) {
        int id;
        if (read_pipe(p, &id) == 0)
            atomic_dec(&counts[id]);
    });

TEST_LOOP(holds_exactly_its_packets_as_the_ring_turns, WAY_COUNT)
{
    enum {
        ITEMS = 1024,
        ROOM = 701,
        TAKEN = 320
    };
    cl_program program = build_in_way(counting, iteration);
    cl_mem pipe = make_pipe(sizeof(int), ROOM), buffer = make_buffer(ITEMS * sizeof(int), NULL);
    cl_kernel give = bind(program, "give", pipe, buffer), take = bind(program, "take", pipe, buffer);
    for (int round = 0; round < 5; round++) {
        launch(give, ITEMS, 64);
        launch(take, TAKEN, 64);
        int held = 0, *counts = take_counts(buffer, ITEMS);
        for (int i = 0; i < ITEMS; i++)
            held += counts[i];
        ck_assert_int_eq(held, ROOM - TAKEN);
    }
    launch(take, ITEMS, 64);
    int *zeros = allocate(ITEMS * sizeof(int));
    EXPECT_ELEMENTS(buffer, zeros, ITEMS);
}

TEST_LOOP(reservations_keep_their_packets_together, WAY_COUNT)
{
    cl_program program =
        build_in_way(SOURCE(
                         typedef struct {
                             char tag;
                             long value;
                             short tail[3];
                         } Packet;
                         void put(write_only pipe Packet p, reserve_id_t id, uint index, long value) {
                             Packet packet = {1, value, {2, 3, 4}};
                             write_pipe(p, id, index, &packet);
                         } kernel void by_item(write_only pipe Packet p, global int *out) {
                             reserve_id_t id = reserve_write_pipe(p, 4);
                             for (int i = 3; i >= 0; i--)
                                 put(p, id, i, get_global_id(0) * 4 + i);
                             commit_write_pipe(p, id);
                         } kernel void by_sub_group(write_only pipe Packet p, global int *out) {
                             reserve_id_t id = sub_group_reserve_write_pipe(p, get_sub_group_size());
                             put(p, id, get_sub_group_local_id(), 128 + get_global_id(0));
                             sub_group_commit_write_pipe(p, id);
                         } kernel void by_group(read_only pipe Packet p, global int *out) {
                             reserve_id_t id = work_group_reserve_read_pipe(p, get_local_size(0));
                             Packet packet;
                             if (!is_valid_reserve_id(id))
                                 return;
                             read_pipe(p, id, get_local_id(0), &packet);
                             work_group_commit_read_pipe(p, id);
                             out[packet.value] +=
                                 packet.tag + packet.tail[2] + (packet.value % 4 == get_local_id(0) % 4);
                         }),
                     iteration);
    cl_mem pipe = make_pipe(24, 256), out = make_buffer(256 * sizeof(int), NULL);
    launch(bind(program, "by_item", pipe, out), 32, 16);
    launch(bind(program, "by_sub_group", pipe, out), 128, 64);
    launch(bind(program, "by_group", pipe, out), 512, 32);
    int *counts = take_counts(out, 256);
    for (int i = 0; i < 256; i++)
        ck_assert_int_eq(counts[i], 6);
}

TEST(a_claim_that_fails_does_not_hinder_a_smaller_one)
{
    cl_program program = build_in_way(
        SOURCE(kernel void k(write_only pipe int p, global int *out) {
            uint id = get_global_id(0);
            reserve_id_t got = reserve_write_pipe(p, id % 4 == 0 ? 0x80000000 : id % 4 == 1 ? 33 : 1);
            out[id] = is_valid_reserve_id(got);
            commit_write_pipe(p, got);
        }),
        WIDE);
    cl_mem out = make_buffer(64 * sizeof(int), NULL);
    launch(bind(program, "k", make_pipe(sizeof(int), 32), out), 64, 0);
    int *valid = take_counts(out, 64);
    for (int i = 0; i < 64; i++)
        ck_assert_int_eq(valid[i], i % 4 >= 2);
}

TEST(answers_questions_and_refuses_misuse_in_a_kernel)
{
    cl_program program = build_in_way(SOURCE(
                                          kernel void k(write_only pipe int p, global int *out) {
                                              int x = 5;
                                              reserve_id_t id = reserve_write_pipe(p, 2);
                                              out[0] = write_pipe(p, id, 2, &x);
                                              out[1] = write_pipe(p, CLK_NULL_RESERVE_ID, 0, &x);
                                              out[2] = is_valid_reserve_id(CLK_NULL_RESERVE_ID);
                                              commit_write_pipe(p, id);
                                              out[3] = get_pipe_num_packets(p);
                                              out[4] = get_pipe_max_packets(p);
                                          } kernel void wide(write_only pipe long16 p, global int *out) {
                                              long16 x = 0;
                                              out[0] = write_pipe(p, &x);
                                              out[1] = is_valid_reserve_id(reserve_write_pipe(p, 1));
                                          }),
                                      OPTIMIZED);
    cl_mem pipe = make_pipe(sizeof(int), 5), out = make_buffer(5 * sizeof(int), NULL);
    launch(bind(program, "k", pipe, out), 1, 0);
    EXPECT_BUFFER(out, int, -1, -1, 0, 2, 5);
    launch(bind(program, "wide", pipe, out), 1, 0);
    EXPECT_BUFFER(out, int, -1, 0);
}

TEST_BARE(kernels_that_run_side_by_side_keep_the_order)
{
    setenv("JETCL_THREADS", "3", true);
    open_fixture();
    cl_program program = build_in_way(SOURCE(
                                          kernel void give(write_only pipe int p, global int *out) {
                                              for (int i = 0; i < 5000; i++)
                                                  while (write_pipe(p, &i) != 0)
                                                      continue;
                                          } kernel void take(read_only pipe int p, global int *out) {
                                              for (int i = 0, got; i < 5000; i++) {
                                                  while (read_pipe(p, &got) != 0)
                                                      continue;
                                                  *out += got == i;
                                              }
                                          }),
                                      OPTIMIZED);
    cl_mem pipe = make_pipe(sizeof(int), 300), out = make_buffer(sizeof(int), NULL);
    EXPECT_OK(clEnqueueTask(make_queue(0), bind(program, "give", pipe, out), 0, NULL, NULL));
    launch(bind(program, "take", pipe, out), 1, 0);
    EXPECT_BUFFER(out, int, 5000);
}

TEST(a_command_buffer_replays_both_ends)
{
    cl_program program = build_in_way(counting, OPTIMIZED);
    cl_mem pipe = make_pipe(sizeof(int), 8), counts = make_buffer(3 * sizeof(int), NULL);
    cl_command_buffer_khr buffer = make_command_buffer(fixture.queue, 0);
    record_launch(buffer, bind(program, "give", pipe, counts), 3);
    record_launch(buffer, bind(program, "take", pipe, counts), 2);
    finalize(buffer);
    for (int i = 0; i < 3; i++)
        replay(buffer);
    EXPECT_BUFFER(counts, int, 1, 1, 1);
}

TEST(checked_mode_finds_a_packet_out_of_bounds)
{
    cl_program program = build_in_way(SOURCE(kernel void k(write_only pipe int p, global int *in) {
                                          write_pipe(p, in + get_global_id(0));
                                      }),
                                      CHECKED);
    cl_kernel kernel = bind(program, "k", make_pipe(sizeof(int), 8), make_buffer(sizeof(int), NULL));
    EXPECT_OK(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(2), NULL, 0, NULL, NULL));
    EXPECT_OK(clFinish(fixture.queue));
    EXPECT_CONTAINS(take_messages(), "read out of bounds");
}

TEST(the_host_can_only_make_and_describe_one)
{
    cl_context context = fixture.context;
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreatePipe, context, CL_MEM_READ_ONLY, 4, 4, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreatePipe, context, 0, 4, 4, (cl_pipe_properties[]){1, 0});
    EXPECT_CREATE_ERROR(CL_INVALID_PIPE_SIZE, clCreatePipe, context, 0, 0, 4, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_PIPE_SIZE, clCreatePipe, context, 0, 4, 0, NULL);
    cl_uint largest = QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_PIPE_MAX_PACKET_SIZE);
    EXPECT_CREATE_ERROR(CL_INVALID_PIPE_SIZE, clCreatePipe, context, 0, largest + 1, 4, NULL);
    EXPECT_CREATE_ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreatePipe, context, 0, 1, CL_UINT_MAX, NULL);

    cl_mem pipe = make_pipe(12, 5), buffer = make_buffer(64, NULL);
    ck_assert_uint_eq(QUERY(cl_uint, clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE), 12);
    ck_assert_uint_eq(QUERY(cl_uint, clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), 5);
    ck_assert_uint_eq(QUERY(cl_mem_object_type, clGetMemObjectInfo, pipe, CL_MEM_TYPE), CL_MEM_OBJECT_PIPE);
    EXPECT_ERROR(CL_INVALID_MEM_OBJECT, clGetPipeInfo(buffer, CL_PIPE_PACKET_SIZE, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_MEM_OBJECT,
                 clEnqueueCopyBuffer(fixture.queue, buffer, pipe, 0, 0, 4, 0, NULL, NULL));

    cl_kernel kernel = make_kernel(build_program(counting, "-cl-std=CL2.0 -cl-kernel-arg-info"), "give");
    ck_assert_uint_eq(QUERY(cl_bitfield, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
                      CL_KERNEL_ARG_TYPE_PIPE);
    EXPECT_REFUSAL(CL_INVALID_MEM_OBJECT, "needs a pipe", clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    EXPECT_REFUSAL(CL_INVALID_MEM_OBJECT, "needs a buffer", clSetKernelArg(kernel, 1, sizeof(cl_mem), &pipe));
}

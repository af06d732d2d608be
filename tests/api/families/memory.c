/* Loads, stores, shuffles, copies and questions about pointers. */
#include "harness.h"

static const char *const versions[] = {"-cl-std=CL1.2", "-cl-std=CL3.0"};

static cl_mem counting_buffer(int count)
{
    int *values = allocate(count * sizeof(int));
    for (int i = 0; i < count; i++)
        values[i] = i;
    return make_buffer(count * sizeof(int), values);
}

/* Runs a kernel whose arguments are the integers from 0 and room for as many zeroed ones, which it returns.
 */
static cl_mem run_on_counting(const char *source, const char *options, size_t global_size, size_t local_size)
{
    enum {
        COUNT = 256
    };
    cl_kernel kernel = build_kernel(source, options);
    cl_mem in = counting_buffer(COUNT);
    cl_mem out = make_buffer(COUNT * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(in), ARG(out));
    launch(kernel, global_size, local_size);
    return out;
}

TEST_LOOP(vectors_pass_through_every_address_space_unaligned, 2)
{
    const char *source = SOURCE(kernel void k(constant int *in, global int *out) {
        local int shared[9];
        int own[5];
        size_t i = get_global_id(0);
        vstore4(vload4(i, in + 1), i, shared + 1);
        vstore4(vload4(i, shared + 1).wzyx, 0, own + 1);
        vstore4(vload4(0, own + 1), i, out + 1);
    });
    EXPECT_BUFFER(run_on_counting(source, versions[iteration], 2, 2), int, 0, 4, 3, 2, 1, 8, 7, 6, 5, 0);
}

TEST(a_vector_of_three_is_three_elements)
{
    const char *source = SOURCE(kernel void k(global int *in, global int *out) {
        vstore3(vload3(get_global_id(0), in + 1), 2 * get_global_id(0), out);
    });
    EXPECT_BUFFER(run_on_counting(source, "", 2, 2), int, 1, 2, 3, 0, 0, 0, 4, 5, 6, 0);
}

TEST(an_offset_may_be_negative)
{
    const char *source = SOURCE(kernel void k(global int *in, global int *out) {
        int i = (int)get_global_id(0) - 2;
        vstore2(vload2(i, in + 10), i, out + 4);
    });
    EXPECT_BUFFER(run_on_counting(source, "", 3, 3), int, 6, 7, 8, 9, 10, 11, 0);
}

TEST_LOOP(aligned_halves_skip_every_fourth, 2)
{
    const char *source = SOURCE(kernel void k(global half * x) {
        size_t i = get_global_id(0);
        vstorea_half3(-2 * vloada_half3(i, x), i, x);
    });
    cl_kernel kernel = build_kernel(source, versions[iteration]);
    cl_mem x =
        make_buffer(8 * sizeof(cl_half), (cl_half[]){0x3c00, 0x0001, 0x7bff, 7, 0x8000, 0xfc00, 0x0200, 9});
    SET_ARGS(kernel, ARG(x));
    launch(kernel, 2, 0);
    EXPECT_BUFFER(x, cl_half, 0xc000, 0x8002, 0xfc00, 7, 0x0000, 0x7c00, 0x8400, 9);
}

TEST(shuffles_use_only_the_low_bits_of_the_mask)
{
    const char *source = SOURCE(kernel void k(global int *in, global int *out) {
        uint i = get_global_id(0);
        vstore2(shuffle(vload8(1, in), (uint2)(i + 7, ~i)), 3 * i, out);
        vstore4(shuffle2(vload2(10, in), vload2(15, in), (uint4)(3, 0, 6, 65) + i), 0, out + 6 * i + 2);
    });
    EXPECT_BUFFER(run_on_counting(source, "", 2, 2), int, 15, 15, 31, 20, 30, 21, 8, 14, 20, 21, 31, 30);
}

TEST_LOOP(a_copy_is_complete_for_all_once_waited_for, 2)
{
    const char *source = SOURCE(kernel void k(global int *in, global int *out) {
        local int tile[100], reversed[100];
        prefetch(in, 100);
        event_t event = async_work_group_copy(tile, in + 100 * get_group_id(0), 100, 0);
        wait_group_events(1, &event);
        for (size_t i = get_local_id(0); i < 100; i += get_local_size(0))
            reversed[i] = tile[99 - i];
        barrier(CLK_LOCAL_MEM_FENCE);
        event = async_work_group_copy(out + 100 * get_group_id(0), reversed, 100, 0);
        wait_group_events(1, &event);
    });
    int expected[201] = {0};
    for (int i = 0; i < 200; i++)
        expected[i] = i / 100 * 100 + 99 - i % 100;
    EXPECT_ELEMENTS(run_on_counting(source, versions[iteration], 74, 37), expected, 201);
}

TEST(a_strided_copy_of_threes_moves_fours)
{
    const char *source = SOURCE(kernel void k(global int3 * in, global int3 * out) {
        local int3 tile[2];
        event_t event = async_work_group_strided_copy(tile, in + 1, 2, 3, 0);
        wait_group_events(1, &event);
        event = async_work_group_strided_copy(out, tile, 2, 2, 0);
        wait_group_events(1, &event);
    });
    EXPECT_BUFFER(run_on_counting(source, "", 5, 5), int, 4, 5, 6, 7, 0, 0, 0, 0, 16, 17, 18, 19, 0);
}

/* A box of 2 x 2 x 2 pairs comes in, and its second plane goes out, with no wait between. */
TEST_LOOP(copies_boxes_in_the_order_of_a_fence, 3)
{
    static const char *const options[] = {"-Werror", "-Werror -cl-std=CL3.0", "-Werror -cl-std=CLC++2021"};
    const char *source = "#pragma OPENCL EXTENSION cl_khr_extended_async_copies : enable\n" SOURCE(
        kernel void k(global int *in, global int *out) {
            local int2 box[1 + 2 * 7];
            event_t event = async_work_group_copy_3D3D(box, 1, in, 2, sizeof *box, 2, 2, 2, 5, 20, 3, 7, 0);
            async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
            event = async_work_group_copy_2D2D(out, 1, box, 1 + 7, sizeof *box, 2, 2, 3, 4, event);
            wait_group_events(cl_khr_extended_async_copies * cl_khr_async_work_group_copy_fence, &event);
        });
    EXPECT_BUFFER(run_on_counting(source, options[iteration], 19, 19), int, 0, 0, 44, 45, 46, 47, 0, 0, 0, 0,
                  54, 55, 56, 57, 0);
}

TEST(a_generic_pointer_knows_its_address_space)
{
    const char *source = SOURCE(kernel void k(global int *in, global int *out) {
        local int shared;
        int own = 0;
        int *pointers[] = {in, &shared, &own, 0};
        int *p = pointers[in[get_global_id(0)]];
        int found = 100 * (to_global(p) != 0) + 10 * (to_local(p) != 0) + (to_private(p) != 0);
        out[get_global_id(0)] = found + 1000 * (get_fence(p) == CLK_LOCAL_MEM_FENCE);
    });
    EXPECT_BUFFER(run_on_counting(source, "-cl-std=CL3.0", 4, 4), int, 100, 1010, 1, 0);
}

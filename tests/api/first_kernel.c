/* The shortest way from source to a result. */
#include "harness.h"

TEST(scales_a_buffer)
{
    const char *source =
        SOURCE(kernel void scale(global int *x, int factor) { x[get_global_id(0)] *= factor; });
    cl_kernel kernel = build_kernel(source, "");
    cl_mem x = make_buffer(4 * sizeof(int), (int[]){1, 2, 3, 4});
    SET_ARGS(kernel, ARG(x), ARG(-2));
    launch(kernel, 3, 0);
    EXPECT_BUFFER(x, int, -2, -4, -6, 4);
}

TEST(reverses_each_group_through_local_memory)
{
    const char *source = SOURCE(kernel void reverse(global int *x, local int *tile) {
        tile[get_local_id(0)] = x[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
    });
    cl_kernel kernel = build_kernel(source, "");
    cl_mem x = make_buffer(6 * sizeof(int), (int[]){1, 2, 3, 4, 5, 6});
    SET_ARGS(kernel, ARG(x), LOCAL(3 * sizeof(int)));
    launch(kernel, 6, 3);
    EXPECT_BUFFER(x, int, 3, 2, 1, 6, 5, 4);
}

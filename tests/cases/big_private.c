/* 64 KiB of private data per work-item, live across a barrier, at a size that the kernel allows. */
#include "case.h"

static const char source[] = SOURCE(kernel void k(global uint *out, uint step) {
    uint a[16384], g = get_global_id(0), sum = 0;
    for (uint i = 0; i < 16384; i++)
        a[i * step % 16384] = i ^ g;
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint i = 0; i < 64; i++)
        sum = sum * 5 + a[(g + i * 251) * step % 16384];
    out[g] = sum;
});

TEST(holds_large_private_arrays)
{
    cl_uint expected[1024] = {0};
    cl_kernel kernel = build_kernel(source, "");
    size_t allowed =
        QUERY(size_t, clGetKernelWorkGroupInfo, kernel, fixture.device, CL_KERNEL_WORK_GROUP_SIZE);
    size_t local = jet_min(allowed, JET_COUNT(expected) / 2);
    for (cl_uint g = 0; g < 2 * local; g++)
        for (cl_uint i = 0; i < 64; i++)
            expected[g] = expected[g] * 5 + ((g + i * 251) % 16384 ^ g);

    const size_t local_sizes[] = {local, 0};
    for (size_t i = 0; i < JET_COUNT(local_sizes); i++) {
        cl_mem out = make_buffer(sizeof expected, NULL);
        SET_ARGS(kernel, ARG(out), ARG(5u));
        launch(kernel, 2 * local, local_sizes[i]);
        EXPECT_ELEMENTS(out, expected, JET_COUNT(expected));
    }
}

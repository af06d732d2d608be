/* A request for too much memory is refused, and the context stays usable. */
#include "case.h"

#include <sys/resource.h>

TEST(refuses_buffers_past_the_stated_limit)
{
    cl_ulong most = QUERY(cl_ulong, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    const size_t sizes[] = {most + 1, SIZE_MAX / 2, SIZE_MAX};
    for (size_t i = 0; i < JET_COUNT(sizes); i++) {
        EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, clCreateBuffer, fixture.context, 0, sizes[i], NULL);
        ck_assert_ptr_null(clSVMAlloc(fixture.context, CL_MEM_READ_WRITE, sizes[i], 0));
    }
    run_small_job(1);
}

TEST(refuses_a_buffer_that_the_address_space_cannot_hold)
{
    const size_t size = 1 << 30;
    run_small_job(1);
    struct rlimit old;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &old), 0);
    const struct rlimit tight = {address_space_kib() * 1024 + size / 4, old.rlim_max};
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &tight), 0);

    /* The specification lets the refusal come at any of these steps. */
    cl_int code;
    cl_event fill = NULL;
    cl_mem buffer = clCreateBuffer(fixture.context, 0, size, NULL, &code);
    if (code == CL_SUCCESS)
        code = clEnqueueFillBuffer(fixture.queue, buffer, &size, sizeof size, 0, size, 0, NULL, &fill);
    if (code == CL_SUCCESS)
        code = clWaitForEvents(1, &fill);

    ck_assert_int_eq(setrlimit(RLIMIT_AS, &old), 0);
    ck_assert_int_ne(code, CL_SUCCESS);
    run_small_job(2);
}

TEST(refuses_too_much_local_memory)
{
    const char *source = SOURCE(kernel void k(global uint * out, local uint * tile) {
        tile[*out] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        *out = tile[0];
    });
    cl_kernel kernel = build_kernel(source, "");
    cl_ulong most = QUERY(cl_ulong, clGetDeviceInfo, fixture.device, CL_DEVICE_LOCAL_MEM_SIZE);
    SET_ARGS(kernel, ARG(make_buffer(sizeof(cl_uint), NULL)), LOCAL(4 * most));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES,
                 clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(1), SIZES(1), 0, NULL, NULL));
    run_small_job(1);
}

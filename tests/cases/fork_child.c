/* A forked child can use OpenCL, or just exit, whatever its parent had done. The parent is unaffected. */
#include "case.h"

TEST_BARE(child_works_after_devices_were_listed)
{
    EXPECT_OK(clGetPlatformIDs(1, &fixture.platform, NULL));
    EXPECT_OK(clGetDeviceIDs(fixture.platform, CL_DEVICE_TYPE_CPU, 1, &fixture.device, NULL));
    expect_exit(start_child(use_opencl, 1), 0);
    use_opencl(2);
}

static int just_exit(int status)
{
    return status;
}

TEST(child_works_after_kernels_ran)
{
    run_small_job(1);
    EXPECT_OK(clFinish(fixture.queue));
    expect_exit(start_child(just_exit, 0), 0);
    expect_exit(start_child(use_opencl, 2), 0);
    run_small_job(3);
}

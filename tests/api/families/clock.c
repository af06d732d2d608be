/* The kernel clock. */
#include "api/language_queries.h"
#include "harness.h"

static cl_ulong device_time(void)
{
    cl_ulong device;
    cl_ulong host;
    EXPECT_OK(clGetDeviceAndHostTimer(fixture.device, &device, &host));
    return device;
}

TEST_LOOP(every_scope_reads_the_device_timer, 2)
{
    enum {
        ITEMS = 50,
        READINGS = 6
    };
    cl_kernel kernel = build_kernel(
        SOURCE(
            ulong whole(uint2 x) { return upsample(x.hi, x.lo); } kernel void k(global ulong * out) {
                out += 6 * get_global_id(0);
                *out++ = clock_read_device();
                *out++ = whole(clock_read_hilo_device());
                *out++ = clock_read_work_group();
                *out++ = whole(clock_read_hilo_work_group());
                *out++ = clock_read_sub_group();
                *out++ = whole(clock_read_hilo_sub_group());
            }),
        iteration ? "-cl-std=CL3.0" : "");
    cl_ulong times[ITEMS][READINGS];
    cl_mem out = make_buffer(sizeof times, NULL);
    SET_ARGS(kernel, ARG(out));
    cl_ulong start = device_time();
    launch(kernel, ITEMS, 0);
    cl_ulong end = device_time();
    read_buffer(out, sizeof times, times);

    for (int item = 0; item < ITEMS; item++) {
        for (int i = 0; i < READINGS; i++)
            ck_assert_uint_ge(times[item][i], i ? times[item][i - 1] : start);
        ck_assert_uint_le(times[item][READINGS - 1], end);
    }
    ck_assert_uint_eq(
        QUERY(cl_bitfield, clGetDeviceInfo, fixture.device, CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR), 7);
}

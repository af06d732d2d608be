/* Partitioning the device. With one compute unit there is only the refusal to check. */
#include "harness.h"

#define PARTITION(...) ((const cl_device_partition_property[]){__VA_ARGS__, 0})

static cl_uint units_of(cl_device_id device)
{
    return QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

/* Returns the parts and their number, which is 0 if the device rightly cannot be split. */
static cl_uint split(const cl_device_partition_property *how, cl_device_id **parts)
{
    cl_uint units = units_of(fixture.device);
    cl_uint count = 0;
    *parts = (cl_device_id *)allocate(units * sizeof(cl_device_id));
    EXPECT_ERROR(units > 1 ? CL_SUCCESS : CL_INVALID_VALUE,
                 clCreateSubDevices(fixture.device, how, units, *parts, &count));
    return count;
}

TEST(splits_equally)
{
    cl_device_id *parts;
    cl_uint count = split(PARTITION(CL_DEVICE_PARTITION_EQUALLY, 1), &parts);
    ck_assert_uint_eq(count,
                      QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES));
    for (cl_uint i = 0; i < count; i++) {
        ck_assert_uint_eq(units_of(parts[i]), 1);
        ck_assert_ptr_eq(QUERY(cl_device_id, clGetDeviceInfo, parts[i], CL_DEVICE_PARENT_DEVICE),
                         fixture.device);
        cl_device_partition_property type[3];
        EXPECT_OK(clGetDeviceInfo(parts[i], CL_DEVICE_PARTITION_TYPE, sizeof type, type, NULL));
        ck_assert_mem_eq(type, PARTITION(CL_DEVICE_PARTITION_EQUALLY, 1), sizeof type);
        EXPECT_OK(clReleaseDevice(parts[i]));
    }
}

TEST(splits_by_each_domain_that_it_lists_and_no_other)
{
    cl_device_affinity_domain listed = QUERY(cl_device_affinity_domain, clGetDeviceInfo, fixture.device,
                                             CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
    for (int domain = 1; domain <= CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE; domain *= 2) {
        cl_uint count = 0;
        EXPECT_ERROR(listed & domain ? CL_SUCCESS : CL_INVALID_VALUE,
                     clCreateSubDevices(fixture.device,
                                        PARTITION(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, domain), 0, NULL,
                                        &count));
        ck_assert(!(listed & domain) || count > 1);
    }
}

static void expect_refusal(cl_int code, const cl_device_partition_property *how)
{
    cl_uint count;
    EXPECT_ERROR(units_of(fixture.device) > 1 ? code : CL_INVALID_VALUE,
                 clCreateSubDevices(fixture.device, how, 0, NULL, &count));
}

TEST(refuses_parts_that_are_too_large)
{
    cl_uint units = units_of(fixture.device);
    expect_refusal(CL_INVALID_DEVICE_PARTITION_COUNT, PARTITION(CL_DEVICE_PARTITION_BY_COUNTS, units, 1, 0));
    expect_refusal(CL_INVALID_DEVICE_PARTITION_COUNT, PARTITION(CL_DEVICE_PARTITION_EQUALLY, units + 1));
    expect_refusal(CL_DEVICE_PARTITION_FAILED, PARTITION(CL_DEVICE_PARTITION_EQUALLY, units));
}

TEST(two_parts_share_a_program_and_a_buffer)
{
    cl_device_id *parts;
    if (split(PARTITION(CL_DEVICE_PARTITION_BY_COUNTS, 1, units_of(fixture.device) - 1, 0), &parts) == 0)
        return;
    fixture.context = CREATE(clCreateContext, NULL, 2, parts, collect_message, NULL);
    fixture.device = parts[0];
    fixture.queue = make_queue(0);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *x) { x[get_global_id(0)] *= 3; }), "");
    cl_mem x = make_buffer(2 * sizeof(int), (int[]){1, 2});
    SET_ARGS(kernel, ARG(x));
    launch(kernel, 2, 0);
    fixture.device = parts[1];
    fixture.queue = make_queue(0);
    launch(kernel, 1, 0);
    EXPECT_BUFFER(x, int, 9, 6);
}

TEST(a_build_for_the_parent_serves_its_parts)
{
    cl_device_id *parts;
    if (split(PARTITION(CL_DEVICE_PARTITION_EQUALLY, 1), &parts) == 0)
        return;
    const cl_device_id devices[] = {parts[0], fixture.device};
    fixture.context = CREATE(clCreateContext, NULL, 2, devices, collect_message, NULL);
    cl_program program = make_program("kernel void k(void) {}");
    EXPECT_OK(clBuildProgram(program, 1, &fixture.device, NULL, NULL, NULL));
    ck_assert_int_eq(
        QUERY(cl_build_status, clGetProgramBuildInfo, program, parts[0], CL_PROGRAM_BUILD_STATUS),
        CL_BUILD_SUCCESS);
}

/* cl_ext_buffer_device_address, and kernels that reach an argument's memory by another way too. */
#include "harness.h"

#include <jetcl/cl_3_1.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cl_mem_properties with_address[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};

static cl_mem make_addressed(size_t size)
{
    return CREATE(clCreateBufferWithProperties, fixture.context, with_address, CL_MEM_COPY_HOST_PTR, size,
                  allocate(size));
}

static cl_mem_device_address_ext address_of(cl_mem buffer)
{
    return QUERY(cl_mem_device_address_ext, clGetMemObjectInfo, buffer, CL_MEM_DEVICE_ADDRESS_EXT);
}

static cl_int set_address(cl_kernel kernel, cl_uint index, cl_mem_device_address_ext address)
{
    return EXTENSION(clSetKernelArgDevicePointerEXT)(kernel, index, address);
}

TEST(gives_the_addresses_of_buffers_that_ask_for_one)
{
    cl_mem buffer = make_addressed(256);
    cl_mem part =
        CREATE(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, (&(cl_buffer_region){128, 4}));
    ck_assert_uint_eq(address_of(part), address_of(buffer) + 128);
    cl_mem_properties kept[3];
    EXPECT_OK(clGetMemObjectInfo(buffer, CL_MEM_PROPERTIES, sizeof kept, kept, NULL));
    ck_assert_mem_eq(kept, with_address, sizeof kept);

    void *shared = clSVMAlloc(fixture.context, 0, 4, 0);
    cl_mem over_svm =
        CREATE(clCreateBufferWithProperties, fixture.context, with_address, CL_MEM_USE_HOST_PTR, 4, shared);
    ck_assert_uint_eq(address_of(over_svm), (uintptr_t)shared);

    const cl_mem_properties without[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_FALSE, 0};
    cl_mem plain = CREATE(clCreateBufferWithProperties, fixture.context, without, 0, 4, NULL);
    EXPECT_ERROR(CL_INVALID_OPERATION, clGetMemObjectInfo(plain, CL_MEM_DEVICE_ADDRESS_EXT, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, clGetMemObjectInfo(buffer, CL_MEM_DEVICE_ADDRESS_EXT, 4, kept, NULL));
}

TEST(refuses_bad_properties)
{
    const cl_mem_properties no_bool[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, 2, 0};
    const cl_mem_properties twice[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, 1,
                                       CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, 1, 0};
    const cl_image_format format = {CL_R, CL_FLOAT};
    const cl_image_desc line = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1};
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, clCreateBufferWithProperties, fixture.context, no_bool, 0, 4,
                        NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, clCreateBufferWithProperties, fixture.context, twice, 0, 4,
                        NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, clCreateImageWithProperties, fixture.context, with_address, 0,
                        &format, &line, NULL);
}

TEST(passes_an_address_to_global_pointers_alone)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *x, constant int *c, local int *l,
                                                         long n) { x[get_global_id(0)] = 3; }),
                                    "");
    cl_mem buffer = make_addressed(4 * sizeof(int));
    SET_ARGS(kernel, ARG(buffer), ARG(buffer), LOCAL(4), ARG(0L));
    cl_mem_device_address_ext address = address_of(buffer) + sizeof(int);
    for (cl_uint index = 1; index <= 4; index++)
        EXPECT_ERROR(CL_INVALID_ARG_INDEX, set_address(kernel, index, address));
    EXPECT_OK(set_address(kernel, 0, address));
    EXPECT_OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, sizeof address, &address));
    EXPECT_ERROR(CL_INVALID_VALUE,
                 clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, 4, &address));
    launch(kernel, 2, 0);
    EXPECT_BUFFER(buffer, int, 0, 3, 3, 0);
}

static void CL_CALLBACK note_destruction(cl_mem buffer, void *flag)
{
    (void)buffer;
    *(bool *)flag = true;
}

TEST(outlives_the_commands_that_may_use_its_address)
{
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global int *out, global int *in) { *out = *in + 1; }), "");
    cl_mem in = make_addressed(sizeof(int));
    cl_mem out = make_buffer(sizeof(int), NULL);
    bool destroyed = false;
    EXPECT_OK(clSetMemObjectDestructorCallback(in, note_destruction, &destroyed));
    SET_ARGS(kernel, ARG(out));
    EXPECT_OK(set_address(kernel, 1, address_of(in)));
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    EXPECT_OK(clEnqueueTask(fixture.queue, kernel, 1, &gate, NULL));
    EXPECT_OK(clReleaseMemObject(in));
    ck_assert(!destroyed);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_BUFFER(out, int, 1);
    ck_assert(destroyed);
}

/* Each is a way for a kernel to get the address of x other than from x. */
static const char *const other_ways[] = {
    "(global int *)address",
    "(global int *)numbers[0]",
    "((global int *global *)numbers)[0]",
    "box.pointer",
    "((union { ulong number; global int *pointer; }){address}).pointer",
    "(global int *)vload2(0, numbers).y",
    "remembered",
    "(global int *)ADDRESS",
    "(global int *)ADDRESS + get_global_id(1)",
    "fixed[0]",
    "(global int *)((global char *)0 + address)",
    "fixed[get_global_id(1)]",
};

TEST_LOOP(sees_a_write_through_another_way_to_an_argument, sizeof other_ways / sizeof other_ways[0])
{
    enum {
        COUNT = 64
    };
    cl_mem x = make_addressed(COUNT * sizeof(int));
    cl_ulong address = address_of(x);
    char options[256];
    snprintf(options, sizeof options, "-cl-std=CL3.0 -DADDRESS=%luUL -DOTHER=\"%s\"", address,
             other_ways[iteration]);
    const char *source = SOURCE(
        struct box { global int *pointer; }; global int *remembered;
        global int *constant fixed[] = {(global int *)ADDRESS}; kernel void remember(global int *x) {
            remembered = x;
        } kernel void k(global int *x, global ulong *numbers, ulong address, struct box box) {
            global int *other = OTHER;
            size_t i = get_global_id(0);
            x[i] = 1;
            other[i] += 10;
            x[i] += 100;
        });
    cl_program program = build_program(source, options);
    if (strcmp(other_ways[iteration], "remembered") == 0) {
        cl_kernel remember = make_kernel(program, "remember");
        SET_ARGS(remember, ARG(x));
        launch(remember, 1, 0);
    }
    cl_kernel kernel = make_kernel(program, "k");
    cl_mem numbers = make_buffer(2 * sizeof address, (cl_ulong[]){address, address});
    SET_ARGS(kernel, ARG(x), ARG(numbers), ARG(address), ARG(address));
    EXPECT_OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, sizeof address, &address));
    launch(kernel, COUNT, 0);
    int expected[COUNT];
    for (int i = 0; i < COUNT; i++)
        expected[i] = 111;
    EXPECT_ELEMENTS(x, expected, COUNT);
}

/* One kernel meets arguments that are apart, and then each way in which a pointer can overlap another
 * argument. */
TEST(tells_pointers_into_one_allocation_from_those_into_two)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *a, global int *b, long back) {
                                        *a = 1;
                                        b[-back] += 10;
                                        *a += 100;
                                    }),
                                    "");
    int *first = clSVMAlloc(fixture.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 128, 0);
    int *second = clSVMAlloc(fixture.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 128, 0);
    int *system = allocate(128);
    const struct {
        int *a;
        int *b;
        bool a_is_buffer;
        int expected;
    } cases[] = {
        {first, second, false, 101},     {first, first, false, 111},    {first, first + 31, false, 111},
        {first, first + 32, false, 111}, {first, first + 1, true, 111}, {system, system + 1, false, 111},
        {system, system + 1, true, 111},
    };
    *second = 0;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        cl_mem buffer = CREATE(clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR, sizeof(int), cases[i].a);
        cl_long back = cases[i].b == second ? 0 : cases[i].b - cases[i].a;
        SET_ARGS(kernel, ARG(buffer), ARG(buffer), ARG(back));
        if (!cases[i].a_is_buffer)
            EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, cases[i].a));
        EXPECT_OK(clSetKernelArgSVMPointer(kernel, 1, cases[i].b));
        launch(kernel, 1, 0);
        ck_assert_msg(*cases[i].a == cases[i].expected, "case %zu gave %d", i, *cases[i].a);
    }
}

/* Of bytes, which no instruction gathers: each lane's address is made from its offset. */
TEST(gathers_before_a_pointer_into_an_allocation)
{
    enum {
        COUNT = 256
    };
    setenv("JETCL_WIDTH", "8", true);
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global int *out, global uchar *middle, global int *steps) {
                         out[get_global_id(0)] = middle[steps[get_global_id(0)]];
                     }),
                     "");
    cl_uchar *table = clSVMAlloc(fixture.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, COUNT, 0);
    int steps[COUNT];
    int expected[COUNT];
    for (int i = 0; i < COUNT; i++) {
        table[i] = (cl_uchar)i;
        expected[i] = i * 7 % COUNT;
        steps[i] = expected[i] - COUNT / 2;
    }
    cl_mem out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(out), ARG(out), ARG(make_buffer(sizeof steps, steps)));
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 1, table + COUNT / 2));
    launch(kernel, COUNT, 0);
    EXPECT_ELEMENTS(out, expected, COUNT);
}

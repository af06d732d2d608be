/* Buffers, sub-buffers, and the commands that move their bytes. */
#include "harness.h"

#include <stdint.h>
#include <string.h>

#define NO_EVENTS 0, NULL, NULL

/* Many units of work, and not a whole number of them. */
enum {
    LARGE = (3 << 20) + 640
};

static unsigned char *numbered_bytes(size_t size)
{
    unsigned char *bytes = allocate(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = i % 251;
    return bytes;
}

static cl_mem make_sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size)
{
    const cl_buffer_region region = {origin, size};
    return CREATE(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

TEST_LOOP(writes_copies_and_reads_at_offsets, 2)
{
    size_t size = iteration == 0 ? 100 : LARGE;
    unsigned char *data = numbered_bytes(size);
    cl_mem first = make_buffer(size + 3, NULL);
    cl_mem second = make_buffer(size + 8, NULL);
    EXPECT_OK(clEnqueueWriteBuffer(fixture.queue, first, CL_FALSE, 3, size, data, NO_EVENTS));
    EXPECT_OK(clEnqueueCopyBuffer(fixture.queue, first, second, 3, 7, size, NO_EVENTS));
    unsigned char *expected = allocate(size + 8);
    memcpy(expected + 7, data, size);
    EXPECT_ELEMENTS(second, expected, size + 8);
}

TEST_LOOP(fills_with_every_pattern_size, 8)
{
    size_t pattern_size = (size_t)1 << iteration;
    size_t size = LARGE - 2 * pattern_size;
    unsigned char *pattern = numbered_bytes(pattern_size + 1) + 1;
    unsigned char *expected = allocate(LARGE);
    for (size_t i = 0; i < size; i++)
        expected[pattern_size + i] = pattern[i % pattern_size];
    cl_mem buffer = make_buffer(LARGE, NULL);
    EXPECT_OK(
        clEnqueueFillBuffer(fixture.queue, buffer, pattern, pattern_size, pattern_size, size, NO_EVENTS));
    EXPECT_ELEMENTS(buffer, expected, LARGE);
}

TEST_LOOP(moves_rectangles_with_and_without_gaps, 4)
{
    const size_t region[] = {1001, 90, 7};
    size_t row_pitch = region[0] + (iteration & 1 ? 13 : 0);
    size_t slice_pitch = row_pitch * (region[1] + (iteration & 2 ? 2 : 0));
    size_t packed_size = region[0] * region[1] * region[2];
    size_t size = slice_pitch * (region[2] + 1);
    unsigned char *packed = numbered_bytes(packed_size);
    unsigned char *expected = allocate(size);
    for (size_t row = 0; row < region[1] * region[2]; row++)
        memcpy(expected + (row / region[1] + 1) * slice_pitch + row % region[1] * row_pitch,
               packed + row * region[0], region[0]);

    cl_mem spread = make_buffer(size, NULL);
    EXPECT_OK(clEnqueueWriteBufferRect(fixture.queue, spread, CL_FALSE, SIZES(0, 0, 1), SIZES(0, 0, 0),
                                       region, row_pitch, slice_pitch, 0, 0, packed, NO_EVENTS));
    EXPECT_ELEMENTS(spread, expected, size);

    cl_mem copy = make_buffer(packed_size, NULL);
    EXPECT_OK(clEnqueueCopyBufferRect(fixture.queue, spread, copy, SIZES(0, 0, 1), SIZES(0, 0, 0), region,
                                      row_pitch, slice_pitch, 0, 0, NO_EVENTS));
    EXPECT_ELEMENTS(copy, packed, packed_size);

    unsigned char *read = allocate(size);
    EXPECT_OK(clEnqueueReadBufferRect(fixture.queue, copy, CL_TRUE, SIZES(0, 0, 0), SIZES(0, 0, 1), region, 0,
                                      0, row_pitch, slice_pitch, read, NO_EVENTS));
    ck_assert(memcmp(read, expected, size) == 0);
}

static cl_int copy_columns(cl_mem buffer, size_t from, size_t to, size_t width)
{
    return clEnqueueCopyBufferRect(fixture.queue, buffer, buffer, SIZES(from, 0, 0), SIZES(to, 0, 0),
                                   SIZES(width, 2, 1), 4, 0, 4, 0, NO_EVENTS);
}

TEST(refuses_only_copies_that_really_overlap)
{
    cl_mem buffer = make_buffer(512, numbered_bytes(512));
    EXPECT_OK(copy_columns(buffer, 0, 2, 2));
    EXPECT_BUFFER(buffer, char, 0, 1, 0, 1, 4, 5, 4, 5, 8);
    EXPECT_ERROR(CL_MEM_COPY_OVERLAP, copy_columns(buffer, 0, 1, 2));
    EXPECT_ERROR(CL_MEM_COPY_OVERLAP, copy_columns(buffer, 3, 0, 2));

    cl_mem low = make_sub_buffer(buffer, 0, 0, 256);
    cl_mem high = make_sub_buffer(buffer, 0, 128, 256);
    EXPECT_OK(clEnqueueCopyBuffer(fixture.queue, low, high, 0, 0, 128, NO_EVENTS));
    EXPECT_ERROR(CL_MEM_COPY_OVERLAP, clEnqueueCopyBuffer(fixture.queue, low, high, 0, 0, 129, NO_EVENTS));
}

TEST(refuses_ranges_that_wrap_or_stick_out)
{
    cl_mem buffer = make_buffer(64, NULL);
    char host[64];
    EXPECT_ERROR(CL_INVALID_VALUE,
                 clEnqueueReadBuffer(fixture.queue, buffer, CL_TRUE, 60, 5, host, NO_EVENTS));
    EXPECT_CONTAINS(take_messages(), "5 bytes at offset 60");
    EXPECT_ERROR(CL_INVALID_VALUE,
                 clEnqueueReadBuffer(fixture.queue, buffer, CL_TRUE, SIZE_MAX, 2, host, NO_EVENTS));
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueFillBuffer(fixture.queue, buffer, host, 3, 0, 12, NO_EVENTS));
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueFillBuffer(fixture.queue, buffer, host, 4, 2, 12, NO_EVENTS));
    const size_t *const bad_origins_and_regions[][2] = {
        {SIZES(1, 0, 0), SIZES(8, 8, 1)},
        {SIZES(0, SIZE_MAX / 8 + 1, 0), SIZES(8, 1, 1)},
        {SIZES(0, 0, 0), SIZES(8, SIZE_MAX / 8 + 2, 1)},
        {SIZES(0, 0, 0), SIZES(8, 0, 1)},
    };
    for (size_t i = 0; i < 4; i++)
        EXPECT_ERROR(CL_INVALID_VALUE,
                     clEnqueueReadBufferRect(fixture.queue, buffer, CL_TRUE, bad_origins_and_regions[i][0],
                                             SIZES(0, 0, 0), bad_origins_and_regions[i][1], 0, 0, 0, 0, host,
                                             NO_EVENTS));
}

TEST(maps_the_hosts_own_memory)
{
    unsigned char *host = numbered_bytes(512);
    cl_mem buffer =
        make_sub_buffer(CREATE(clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR, 512, host), 0, 128, 64);
    void *mapped = CREATE(clEnqueueMapBuffer, fixture.queue, buffer, CL_TRUE, CL_MAP_READ, 5, 10, NO_EVENTS);
    ck_assert_ptr_eq(mapped, host + 133);
    ck_assert_ptr_eq(QUERY(void *, clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR), host + 128);
    ck_assert_uint_eq(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
    EXPECT_OK(clEnqueueUnmapMemObject(fixture.queue, buffer, mapped, NO_EVENTS));
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueUnmapMemObject(fixture.queue, buffer, mapped, NO_EVENTS));
}

TEST(a_sub_buffer_inherits_flags_and_cannot_widen_them)
{
    const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_ALLOC_HOST_PTR;
    cl_mem parent = CREATE(clCreateBuffer, fixture.context, flags, 256, NULL);
    cl_mem part = make_sub_buffer(parent, 0, 128, 4);
    ck_assert_uint_eq(QUERY(cl_mem_flags, clGetMemObjectInfo, part, CL_MEM_FLAGS), flags);
    EXPECT_ERROR(CL_INVALID_OPERATION,
                 clEnqueueWriteBuffer(fixture.queue, part, CL_TRUE, 0, 4, "abc", NO_EVENTS));
    EXPECT_CREATE_ERROR(CL_INVALID_OPERATION, clEnqueueMapBuffer, fixture.queue, part, CL_TRUE,
                        CL_MAP_WRITE_INVALIDATE_REGION, 0, 4, NO_EVENTS);

    const cl_buffer_region aligned = {0, 4};
    const cl_buffer_region misaligned = {4, 4};
    const cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateSubBuffer, parent, CL_MEM_READ_WRITE, type, &aligned);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateSubBuffer, parent, CL_MEM_HOST_WRITE_ONLY, type, &aligned);
    EXPECT_CREATE_ERROR(CL_MISALIGNED_SUB_BUFFER_OFFSET, clCreateSubBuffer, parent, 0, type, &misaligned);
    EXPECT_CREATE_ERROR(CL_INVALID_MEM_OBJECT, clCreateSubBuffer, part, 0, type, &aligned);
}

TEST(refuses_bad_buffers)
{
    char host[4];
    cl_ulong limit = QUERY(cl_ulong, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, clCreateBuffer, fixture.context, 0, 0, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, clCreateBuffer, fixture.context, 0, limit + 1, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_HOST_PTR, clCreateBuffer, fixture.context, 0, 4, host);
    EXPECT_CREATE_ERROR(CL_INVALID_HOST_PTR, clCreateBuffer, fixture.context, CL_MEM_COPY_HOST_PTR, 4, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateBuffer, fixture.context,
                        CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, host);
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, clCreateBufferWithProperties, fixture.context,
                        (cl_mem_properties[]){1, 1, 0}, 0, 4, NULL);
}

static void CL_CALLBACK set_flag(cl_mem memory, void *flag)
{
    (void)memory;
    *(bool *)flag = true;
}

TEST(a_waiting_command_keeps_its_buffer)
{
    bool destroyed = false;
    int value = 0;
    cl_mem buffer = make_buffer(sizeof value, &(int){42});
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    EXPECT_OK(clSetMemObjectDestructorCallback(buffer, set_flag, &destroyed));
    EXPECT_OK(clEnqueueReadBuffer(fixture.queue, buffer, CL_FALSE, 0, sizeof value, &value, 1, &gate, NULL));
    EXPECT_OK(clReleaseMemObject(buffer));
    ck_assert(!destroyed);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFinish(fixture.queue));
    ck_assert_int_eq(value, 42);
    ck_assert(destroyed);
}

struct native_args {
    int addend;
    void *data;
};

static void CL_CALLBACK add_to_first(void *pointer)
{
    const struct native_args *args = pointer;
    *(int *)args->data += args->addend;
}

TEST(a_native_kernel_gets_a_buffers_address)
{
    cl_mem buffer = make_buffer(sizeof(int), &(int){40});
    struct native_args args = {2, buffer};
    const void *location = (const void *)&args.data;
    EXPECT_OK(clEnqueueMigrateMemObjects(fixture.queue, 1, &buffer, 0, NO_EVENTS));
    EXPECT_OK(clEnqueueNativeKernel(fixture.queue, add_to_first, &args, sizeof args, 1, &buffer, &location,
                                    NO_EVENTS));
    args.addend = 0;
    EXPECT_BUFFER(buffer, int, 42);
    location = &args + 1;
    EXPECT_ERROR(CL_INVALID_VALUE, clEnqueueNativeKernel(fixture.queue, add_to_first, &args, sizeof args, 1,
                                                         &buffer, &location, NO_EVENTS));
}

TEST(a_small_new_buffer_holds_nothing_of_an_old_one)
{
    enum {
        SIZE = 532
    };
    for (int round = 0; round < 8; round++) {
        cl_mem buffer = CREATE(clCreateBuffer, fixture.context, 0, SIZE, NULL);
        EXPECT_ELEMENTS(buffer, (unsigned char[SIZE]){0}, SIZE);
        EXPECT_OK(
            clEnqueueWriteBuffer(fixture.queue, buffer, CL_TRUE, 0, SIZE, numbered_bytes(SIZE), NO_EVENTS));
        EXPECT_OK(clReleaseMemObject(buffer));
    }
}

#include "storage.h"

#include "report.h"

#include <stdlib.h>
#include <string.h>

// A NaN as a float, and also as a double when repeated.
static const uint32_t POISON = 0x7FF9A5C3u;
static const size_t ORIGIN[3] = {0, 0, 0};

static cl_mem_flags access_flags(Role role)
{
    return role == ROLE_INPUT ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
}

// Zeroed, and aligned for every OpenCL vector type.
static void *allocate_array(size_t bytes)
{
    size_t alignment = sizeof(cl_long16);
    void *array = aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
    if (!array)
        fail("cannot allocate %zu bytes", bytes);
    return memset(array, 0, bytes);
}

static void allocate_initial(Storage *storage)
{
    unsigned char *initial = storage->initial = allocate_array(storage->bytes);
    if (storage->role != ROLE_OUTPUT)
        return;
    for (size_t at = 0; at + sizeof POISON <= storage->bytes; at += sizeof POISON)
        memcpy(initial + at, &POISON, sizeof POISON);
}

Storage storage_create_buffer(const Device *device, Role role, size_t bytes)
{
    Storage storage = {.role = role, .bytes = bytes};
    cl_int status;
    storage.handle = clCreateBuffer(device->context, access_flags(role), bytes, NULL, &status);
    require_cl(status, "clCreateBuffer");
    allocate_initial(&storage);
    return storage;
}

Storage storage_create_image(const Device *device, Role role, cl_image_format format, int width, int height)
{
    Storage storage = {.role = role, .image_region = {(size_t)width, (size_t)height, 1}};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = (size_t)width, .image_height = (size_t)height};
    cl_int status;
    storage.handle = clCreateImage(device->context, access_flags(role), &format, &shape, NULL, &status);
    require_cl(status, "clCreateImage");
    size_t pixel_bytes;
    REQUIRE_CL(clGetImageInfo(storage.handle, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_bytes, &pixel_bytes, NULL));
    storage.bytes = pixel_bytes * shape.image_width * shape.image_height;
    allocate_initial(&storage);
    return storage;
}

void storage_release(Storage *storage)
{
    REQUIRE_CL(clReleaseMemObject(storage->handle));
    free(storage->initial);
    free(storage->result);
}

void storage_upload(const Device *device, const Storage *storage)
{
    if (storage->image_region[0])
        REQUIRE_CL(clEnqueueWriteImage(device->queue, storage->handle, CL_TRUE, ORIGIN, storage->image_region,
                                       0, 0, storage->initial, 0, NULL, NULL));
    else
        REQUIRE_CL(clEnqueueWriteBuffer(device->queue, storage->handle, CL_TRUE, 0, storage->bytes,
                                        storage->initial, 0, NULL, NULL));
}

void storage_download(const Device *device, Storage *storage)
{
    if (!storage->result)
        storage->result = allocate_array(storage->bytes);
    // A read that does nothing must not leave an earlier, correct result behind.
    memcpy(storage->result, storage->initial, storage->bytes);
    if (storage->image_region[0])
        REQUIRE_CL(clEnqueueReadImage(device->queue, storage->handle, CL_TRUE, ORIGIN, storage->image_region,
                                      0, 0, storage->result, 0, NULL, NULL));
    else
        REQUIRE_CL(clEnqueueReadBuffer(device->queue, storage->handle, CL_TRUE, 0, storage->bytes,
                                       storage->result, 0, NULL, NULL));
}

void storage_require_overwritten(const Storage *storage)
{
    const unsigned char *result = storage->result;
    for (size_t at = 0; at + sizeof POISON <= storage->bytes; at += sizeof POISON)
        if (memcmp(result + at, &POISON, sizeof POISON) == 0)
            fail("an output still holds poison at byte %zu of %zu", at, storage->bytes);
}

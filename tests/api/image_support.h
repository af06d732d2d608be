/* What the suites on images share. */
#pragma once

#include "harness.h"

#include <string.h>

#define FORMAT(order, type) (&(cl_image_format){CL_##order, CL_##type})
#define DESC(kind, ...) (&(cl_image_desc){.image_type = CL_MEM_OBJECT_##kind, __VA_ARGS__})
#define DESC_2D(width, height, ...)                                                                          \
    DESC(IMAGE2D, .image_width = (width), .image_height = (height), __VA_ARGS__)
#define ORIGIN SIZES(0, 0, 0)

/* Holds a copy of `data`, unless that is NULL. */
static inline cl_mem make_image(const cl_image_format *format, const cl_image_desc *desc, const void *data)
{
    return CREATE(clCreateImage, fixture.context, data ? CL_MEM_COPY_HOST_PTR : 0, format, desc,
                  (void *)data);
}

static inline void read_image(cl_mem image, const size_t *region, void *data)
{
    EXPECT_OK(clEnqueueReadImage(fixture.queue, image, CL_TRUE, ORIGIN, region, 0, 0, data, 0, NULL, NULL));
}

/* The region at the image's origin holds these channels, bit for bit. */
#define EXPECT_IMAGE(image, region, type, ...)                                                               \
    do {                                                                                                     \
        const type expected_[] = {__VA_ARGS__};                                                              \
        type actual_[sizeof expected_ / sizeof(type)];                                                       \
        read_image(image, region, actual_);                                                                  \
        ck_assert_mem_eq(actual_, expected_, sizeof expected_);                                              \
    } while (0)

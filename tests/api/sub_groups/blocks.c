/* Intel's block reads and writes, and how its functions come to be declared. */
#include "harness.h"
#include "support/arith.h"

#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 8,
    ROW_SIZE = 96,
    ROWS = 20,
    SIZE = ROW_SIZE * ROWS
};

static const struct block {
    const char *element;
    const char *suffix;
    int element_size;
    int length;
    int texel_size;
} blocks[] = {
    {"uint", "", 4, 2, 4},      {"uint", "_ui", 4, 8, 1},  {"uchar", "_uc", 1, 16, 1},
    {"ushort", "_us", 2, 4, 2}, {"ulong", "_ul", 8, 2, 4},
};

static cl_kernel build_for(const struct block *block, const char *source)
{
    char options[256];
    snprintf(options, sizeof options,
             "-DE=%1$s -DV=%1$s%3$d -DREAD=intel_sub_group_block_read%2$s%3$d "
             "-DWRITE=intel_sub_group_block_write%2$s%3$d "
             "-DKERNEL=__attribute__((intel_reqd_sub_group_size(8)))kernel",
             block->element, block->suffix, block->length);
    return build_kernel(source, options);
}

static const unsigned char *pattern(void)
{
    static unsigned char bytes[SIZE];
    for (int i = 0; i < SIZE; i++)
        bytes[i] = i * 7 + i / 251 + 1;
    return bytes;
}

TEST_LOOP(in_buffers, JET_COUNT(blocks))
{
    const struct block *block = &blocks[iteration];
    cl_kernel kernel =
        build_for(block, SOURCE(KERNEL void k(global V * in, global V * read, global V * written) {
                      size_t i = get_global_id(0);
                      size_t first = i - get_sub_group_local_id();
                      read[i] = READ((global E *)(in + first));
                      WRITE((global E *)(written + first), in[i]);
                  }));
    const unsigned char *bytes = pattern();
    cl_mem in = make_buffer(SIZE, bytes);
    cl_mem read = make_buffer(SIZE, NULL);
    cl_mem written = make_buffer(SIZE, NULL);
    SET_ARGS(kernel, ARG(in), ARG(read), ARG(written));
    const int items = 4 * WIDTH;
    launch(kernel, items, items / 2);

    unsigned char expected_read[SIZE] = {0};
    unsigned char expected_written[SIZE] = {0};
    for (int item = 0; item < items; item++) {
        for (int k = 0; k < block->length; k++) {
            int in_vector = (item * block->length + k) * block->element_size;
            int in_block = ((item / WIDTH * block->length + k) * WIDTH + item % WIDTH) * block->element_size;
            memcpy(expected_read + in_vector, bytes + in_block, block->element_size);
            memcpy(expected_written + in_block, bytes + in_vector, block->element_size);
        }
    }
    EXPECT_ELEMENTS(read, expected_read, SIZE);
    EXPECT_ELEMENTS(written, expected_written, SIZE);
}

static cl_mem make_image(const struct block *block, const void *bytes)
{
    static const cl_channel_order orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    cl_image_format format = {orders[block->texel_size], CL_UNORM_INT8};
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = ROW_SIZE / block->texel_size,
                                 .image_height = ROWS};
    return CREATE(clCreateImage, fixture.context, CL_MEM_COPY_HOST_PTR, &format, &description, (void *)bytes);
}

static int nearest_byte(int texel_size, int x, int y)
{
    while (x < 0 || x >= ROW_SIZE)
        x += x < 0 ? texel_size : -texel_size;
    return (y < 0 ? 0 : y < ROWS ? y : ROWS - 1) * ROW_SIZE + x;
}

static void copy_block_at(const struct block *block, cl_kernel kernel, cl_int2 at)
{
    const unsigned char *bytes = pattern();
    unsigned char expected_image[SIZE] = {0};
    cl_mem source = make_image(block, bytes);
    cl_mem target = make_image(block, expected_image);
    cl_mem read = make_buffer(SIZE, NULL);
    SET_ARGS(kernel, ARG(source), ARG(target), ARG(read), {sizeof at, &at});
    launch(kernel, WIDTH, WIDTH);

    unsigned char expected_read[SIZE] = {0};
    int size = block->element_size;
    for (int i = 0; i < WIDTH * block->length * size; i++) {
        int x = at.x + i / size / block->length * size + i % size;
        int y = at.y + i / size % block->length;
        expected_read[i] = bytes[nearest_byte(block->texel_size, x, y)];
        if (x >= 0 && x < ROW_SIZE && y >= 0 && y < ROWS)
            expected_image[y * ROW_SIZE + x] = ~expected_read[i];
    }
    EXPECT_ELEMENTS(read, expected_read, SIZE);
    EXPECT_OK(clEnqueueCopyImageToBuffer(fixture.queue, target, read, SIZES(0, 0, 0),
                                         SIZES(ROW_SIZE / block->texel_size, ROWS, 1), 0, 0, NULL, NULL));
    EXPECT_ELEMENTS(read, expected_image, SIZE);
}

TEST_LOOP(in_images_and_over_their_edges, JET_COUNT(blocks))
{
    const struct block *block = &blocks[iteration];
    cl_kernel kernel =
        build_for(block, SOURCE(KERNEL void k(read_only image2d_t source, write_only image2d_t target,
                                              global V * read, int2 at) {
                      V value = READ(source, at);
                      read[get_global_id(0)] = value;
                      WRITE(target, at, ~value);
                  }));
    const cl_int2 places[] = {{{12, 1}},
                              {{ROW_SIZE - WIDTH * block->element_size, 0}},
                              {{-4, -1}},
                              {{ROW_SIZE - 4, ROWS - 1}},
                              {{400, 3}}};
    for (size_t i = 0; i < JET_COUNT(places); i++)
        copy_block_at(block, kernel, places[i]);
}

TEST(functions_of_small_integers_and_vectors)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *out) {
                                        short x = get_local_id(0) * 100 - 50;
                                        out[get_local_id(0)] = intel_sub_group_scan_inclusive_add(x);
                                        out[get_local_id(0) + 3] = intel_sub_group_reduce_max((char)x);
                                        out[get_local_id(0) + 6] = intel_sub_group_broadcast((uchar)x, 0);
                                        out[get_local_id(0) + 9] =
                                            intel_sub_group_shuffle((float16)x, 2 - get_local_id(0)).sf;
                                    }),
                                    "");
    cl_mem out = make_buffer(12 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, 3, 3);
    EXPECT_BUFFER(out, int, -50, 0, 150, 50, 50, 50, 206, 206, 206, 150, 50, -50);
}

TEST(declared_for_a_header_or_a_pasted_name)
{
    write_file("swap.h", "#define SWAP(x) intel_sub_group_shuffle_xor(x, 1)\n");
    build_program("#include \"swap.h\"\nkernel void k(global int *x) { *x = SWAP(*x); }", "");
    build_program("#define NAMED(maker) maker##_sub_group_shuffle\n"
                  "kernel void k(global int *x) { *x = NAMED(intel)(*x, 0); }",
                  "");
}

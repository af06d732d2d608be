/* Global sizes, offsets and ids may pass 2^32. */
#include "case.h"

static const char source[] = SOURCE(kernel void k(global ulong *out) {
    size_t g = get_global_id(0), i = g - get_global_offset(0);
    if ((i & 0xfffffff) == 1029) {
        out += 3 * (i >> 28);
        out[0] += g;
        out[1] = get_group_id(0);
        out[2] = get_global_size(0);
    }
});

static const struct {
    size_t offset, size;
} ranges[] = {{(1ull << 32) - 1027, 2048}, {1ull << 40, 2048}, {0, (1ull << 32) + 2048}};

TEST_LOOP(ids_pass_32_bits, JET_COUNT(ranges))
{
    size_t offset = ranges[iteration].offset, size = ranges[iteration].size, local = 256;
    cl_ulong expected[3 * 17] = {0};
    for (size_t i = 1029; i < size; i += 1 << 28) {
        cl_ulong *row = expected + 3 * (i >> 28);
        row[0] = offset + i;
        row[1] = i / local;
        row[2] = size;
    }

    cl_kernel kernel = build_kernel(source, "");
    cl_mem out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(out));
    launch_nd(kernel, 1, &offset, &size, &local);
    EXPECT_ELEMENTS(out, expected, JET_COUNT(expected));
}

/* Tables, arrays and counters so small that lanes reach them in ways of their own. */
#include "support/arith.h"
#include "support/bytes.h"
#include "twin.h"

#include <string.h>

enum {
    COUNT = 203,
};

static const struct {
    const char *type;
    size_t size;
    unsigned count;
} tables[] = {{"uint", 4, 5},   {"uint", 4, 32},    {"uint", 4, 77},
              {"uint", 4, 128}, {"ushort", 2, 100}, {"uchar", 1, 256}};

TEST_LOOP(a_table_is_looked_up_as_an_argument_a_constant_and_a_local_array, WIDTH_COUNT *JET_COUNT(tables))
{
    use_width(iteration % WIDTH_COUNT);
    const char *type = tables[iteration / WIDTH_COUNT].type;
    size_t size = tables[iteration / WIDTH_COUNT].size;
    unsigned count = tables[iteration / WIDTH_COUNT].count;
    uchar *table = random_bytes(count * size);
    uint values[256] = {0};
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "#define T %s\n#define N %u\nconstant T own[] = {", type, count);
    for (unsigned i = 0; i < count; i++) {
        memcpy(&values[i], table + i * size, size);
        jet_bytes_printf(&source, "%uU,", values[i]);
    }
    jet_bytes_printf(&source, "};%s", SOURCE(kernel void k(__global uint * data, constant T * given) {
        __local T copy[N];
        for (uint i = get_local_id(0); i < N; i += get_local_size(0))
            copy[i] = given[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        uint x = data[get_global_id(0)], sum = given[x % N] + 3U * copy[x / 7 % N];
        if (x & 1)
            sum += 5U * own[x / 3 % N];
        data[get_global_id(0)] = sum;
    }));
    uint *data = random_bytes(sizeof(uint[COUNT]));
    cl_mem buffer = make_buffer(sizeof(uint[COUNT]), data);
    cl_kernel kernel = build_kernel(source.data, "");
    SET_ARGS(kernel, ARG(buffer), ARG(make_buffer(count * size, table)));
    launch(kernel, COUNT, 29);
    for (uint *x = data; x < data + COUNT; x++)
        *x = values[*x % count] + 3 * values[*x / 7 % count] + (*x & 1) * 5 * values[*x / 3 % count];
    EXPECT_ELEMENTS(buffer, data, COUNT);
}

TWIN(lanes_that_share_a_counter_add_together, {
    uint x = in[get_global_id(0)];
    atomic_add(&out[x % n], 3);
    if (x & 4)
        atomic_add(&out[x & 8 ? 0 : x / 16 % 200], m);
})
TWIN_TEST(lanes_that_share_a_counter_add_together)
{
    COMPARE(.size = {COUNT}, .words = COUNT, .n = 3, .m = -7);
    COMPARE(.size = {COUNT}, .words = COUNT, .n = 199, .m = 1);
}

TWIN(one_lane_stores_its_own_value_at_a_common_place, {
    uint x = in[get_global_id(0)];
    if (get_global_id(0) == (uint)n)
        out[m] = x;
    if (get_global_id(0) == (uint)n + 1)
        out[m + 1] = x * 3;
})
TWIN_TEST(one_lane_stores_its_own_value_at_a_common_place)
{
    for (int writer = 0; writer <= COUNT; writer += 29)
        COMPARE(.size = {COUNT}, .words = COUNT, .n = writer, .m = 7);
}

TWIN(lanes_keep_stacks_of_different_depths, {
    uint x = in[get_global_id(0)], stack[6], depth = 0, sum = 0;
    ulong sums[3] = {1, 2, 3};
    for (int turn = 0; turn < n; turn++, x = x * 5 + 1) {
        if (depth < 6 && x & 1024)
            stack[depth++] = x;
        else if (depth > 0)
            sum = sum * 3 + stack[--depth];
        sums[(x >> 8) % 3] += (ulong)sum << 20;
    }
    out[get_global_id(0)] = sum + (uint)(sums[x % 3] >> 24);
})
TWIN_TEST(lanes_keep_stacks_of_different_depths)
{
    COMPARE(.size = {COUNT}, .words = COUNT, .n = 40);
}

TWIN(a_divisor_doubles_or_halves, {
    int x = (int)in[get_global_id(0)];
    uint sum = 0;
    for (uint step = 1, turn = 0; turn < (uint)n; step *= 2, turn++)
        sum = sum * 3 + (uint)(x % (int)step) + (uint)x % step + (x % (int)step == 0);
    for (int step = 1 << 20; step > m; step /= 2)
        sum = sum * 5 + (uint)(x % step);
    out[get_global_id(0)] = sum;
})
TWIN_TEST(a_divisor_doubles_or_halves)
{
    COMPARE(.size = {COUNT}, .words = COUNT, .n = 32, .m = 0);
}

TEST_LOOP(records_move_through_local_memory, WIDTH_COUNT)
{
    enum {
        GROUP = 32,
        ALL = 3 * GROUP
    };
    use_width(iteration);
    cl_kernel kernel = build_kernel(SOURCE(
                                        typedef struct { uint a, b, c, d, e; } record;
                                        kernel void k(__global record * records, __global uint4 * vectors) {
                                            __local record held[34];
                                            __local uint4 tile[32];
                                            uint i = get_local_id(0), g = get_global_id(0);
                                            held[i + 1] = records[g];
                                            tile[i] = vectors[g];
                                            barrier(CLK_LOCAL_MEM_FENCE);
                                            records[g] = held[32 - i];
                                            records[g].e += (held + 2 + i)[-1].b + tile[3].z;
                                            vectors[g] = tile[31 - i];
                                        }),
                                    "");
    uint(*records)[5] = random_bytes(sizeof(uint[ALL][5]));
    uint(*vectors)[4] = random_bytes(sizeof(uint[ALL][4]));
    cl_mem record_buffer = make_buffer(sizeof(uint[ALL][5]), records);
    cl_mem vector_buffer = make_buffer(sizeof(uint[ALL][4]), vectors);
    SET_ARGS(kernel, ARG(record_buffer), ARG(vector_buffer));
    launch(kernel, ALL, GROUP);

    static uint moved_records[ALL * 5], moved_vectors[ALL * 4];
    for (size_t g = 0; g < ALL; g++) {
        memcpy(&moved_records[5 * g], records[g ^ (GROUP - 1)], sizeof *records);
        memcpy(&moved_vectors[4 * g], vectors[g ^ (GROUP - 1)], sizeof *vectors);
        moved_records[5 * g + 4] += records[g][1] + vectors[g / GROUP * GROUP + 3][2];
    }
    EXPECT_ELEMENTS(record_buffer, moved_records, JET_COUNT(moved_records));
    EXPECT_ELEMENTS(vector_buffer, moved_vectors, JET_COUNT(moved_vectors));
}

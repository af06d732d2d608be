/* Memory that each work-item has to itself, and counters that all share. */
#include "twin.h"

#include <stdlib.h>

TWIN(arrays_of_each_size, {
    uint x = in[get_global_id(0)];
    uchar bytes[13] = {0};
    ushort shorts[7] = {1, 2, 3, 4, 5, 6, 7};
    uint words[40] = {0};
    ulong longs[5] = {0};
    for (int k = 0; k < n; k++) {
        x = x * 69069 + 1;
        bytes[k] += x;
        bytes[x % 13] ^= k;
        shorts[x % 7] += x >> 9;
        if (x & 512)
            words[k + m] = x;
        longs[x % 5] += (ulong)x * words[x % 40] + x;
    }
    out[get_global_id(0)] = bytes[x % 13] + bytes[m] + shorts[m] + words[m + 1] + (uint)(longs[m] >> 7) +
                            (uint)(longs[x % 5] >> 32);
})
TWIN_TEST(arrays_of_each_size)
{
    COMPARE(.size = {107}, .words = 107, .n = 13, .m = 4);
    COMPARE(.size = {45}, .words = 45, .n = 1);
}

TWIN(one_array_in_several_sizes, {
    uint x = in[get_global_id(0)];
    union {
        uchar bytes[48];
        ushort shorts[24];
        uint words[12];
        ulong longs[6];
        uint4 vectors[3];
    } u;
    for (int k = 0; k < 12; k++)
        u.words[k] = x * (k + 1);
    u.bytes[x % 48] = n;
    u.bytes[n] = x >> 8;
    u.shorts[x % 23] += 77;
    u.longs[m] += u.longs[x % 6];
    u.vectors[x % 3] += u.vectors[m / 2];
    out[get_global_id(0)] = u.words[x % 12] + u.bytes[(x >> 4) % 48] + u.shorts[n / 2] + u.words[2 * m + 1];
})
TWIN_TEST(one_array_in_several_sizes)
{
    for (int k = 0; k < 6; k++)
        COMPARE(.size = {107}, .words = 107, .n = 9 * k + 1, .m = k);
}

TWIN(structs_are_copied_and_pointed_to, {
    uint x = in[get_global_id(0)];
    struct {
        uchar tag;
        ushort parts[3];
        uint values[20];
    } records[3] = {{0}}, spare = {1, {2, 3, 4}, {5}};
    uint first[4] = {x, 1, 2, 3}, second[4] = {4, 5, x, 7};
    records[x % 3].values[n] = x;
    records[m].parts[x % 3] = x >> 3;
    if (x & 64)
        spare = records[(x >> 8) % 3];
    spare.tag += x;
    records[(x >> 12) % 3] = spare;
    uint *chosen = x & 128 ? first : second;
    chosen[x % 4] += records[m].values[n] + records[m].tag;
    out[get_global_id(0)] = first[x % 4] + 3 * second[x % 4] + records[x % 3].parts[m];
})
TWIN_TEST(structs_are_copied_and_pointed_to)
{
    COMPARE(.size = {107}, .words = 107, .n = 19, .m = 2);
    COMPARE(.size = {107}, .words = 107);
}

TWIN(arrays_in_a_bundle_of_rows, {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    uint sums[4] = {0};
    for (int k = 0; k < n; k++)
        sums[k % 4] += in[k * width + x] * in[y + k];
    out[y * width + x] = sums[m] + 3 * sums[x % 4];
})
TWIN_TEST(arrays_in_a_bundle_of_rows)
{
    COMPARE(.size = {51, 11}, .words = 51 * 11, .n = 10, .m = 1);
}

TWIN(global_histogram, {
    uint x = in[get_global_id(0)];
    atomic_add(&out[x % n], x);
    atomic_xor(&out[n], x);
    if (x & 32)
        atomic_add(&out[n + 1], x);
})
TWIN_TEST(global_histogram)
{
    COMPARE(.size = {5003}, .words = 5003, .n = 3);
}

/* Each word of `out` takes so few updates that one from an idle lane would show. */
TWIN(updates_of_one_address_are_combined, {
    int i = get_global_id(0);
    uint x = in[i];
    global int *signs = (global int *)out;
    if (i % n == 1) {
        atomic_and(&out[0], x);
        atomic_or(&out[1], x);
        atomic_min(&out[2], x);
        atomic_max(&out[3], x);
        atomic_min(&signs[4], (int)(x >> 1));
        atomic_max(&signs[5], (int)(x | 0x80000000));
    }
    atomic_max(&out[6], x);
    atomic_min(&signs[7], (int)x);
})
TWIN_TEST(updates_of_one_address_are_combined)
{
    for (int n = 2; n < 100; n += 5)
        COMPARE(.size = {99}, .words = 99, .n = n);
}

struct claim {
    uint32_t start, size;
};

static int by_start(const void *a, const void *b)
{
    return (int)(((const struct claim *)a)->start - ((const struct claim *)b)->start);
}

/* The claims that are not empty must cover what the counter has passed, with no gap or overlap. */
static void expect_tiling(cl_mem buffer, size_t count, uint32_t total)
{
    struct claim *claims = allocate(count * sizeof *claims);
    read_buffer(buffer, count * sizeof *claims, claims);
    qsort(claims, count, sizeof *claims, by_start);
    uint32_t end = 0;
    for (size_t i = 0; i < count; i++) {
        if (claims[i].size > 0 && claims[i].start != end)
            ck_abort_msg("a claim starts at %u, after one that ends at %u", claims[i].start, end);
        end += claims[i].size;
    }
    ck_assert_uint_eq(end, total);
    free(claims);
}

TEST_LOOP(counters_give_each_work_item_its_own_stretch, WIDTH_COUNT)
{
    use_width(iteration);
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void claim(global uint2 * up, global uint2 * down, global uint * counters,
                                              global const uint *sizes) {
                         size_t i = get_global_id(0);
                         up[i] = (uint2)(atomic_add(&counters[0], sizes[i]), sizes[i]);
                         if (sizes[i] > 0)
                             down[i] = (uint2)(atomic_sub(&counters[1], sizes[i]) - sizes[i], sizes[i]);
                     }),
                     "");
    enum {
        COUNT = 5003
    };
    uint32_t sizes[COUNT], total = 0;
    for (size_t i = 0; i < COUNT; i++)
        total += sizes[i] = i / 100 % 3 ? next_random() % 4 : 0;
    cl_mem up = make_buffer(COUNT * sizeof(struct claim), NULL);
    cl_mem down = make_buffer(COUNT * sizeof(struct claim), NULL);
    cl_mem counters = make_buffer(2 * sizeof total, (uint32_t[]){0, total});
    SET_ARGS(kernel, ARG(up), ARG(down), ARG(counters), ARG(make_buffer(sizeof sizes, sizes)));
    launch(kernel, COUNT, 0);
    EXPECT_BUFFER(counters, uint32_t, total, 0);
    expect_tiling(up, COUNT, total);
    expect_tiling(down, COUNT, total);
}

TEST_LOOP(variables_get_the_alignment_they_ask_for, WIDTH_COUNT)
{
    use_width(iteration);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global ulong * out) {
                                        local char before[3];
                                        local int shared[5] __attribute__((aligned(1024)));
                                        int own[5] __attribute__((aligned(512)));
                                        size_t i = get_global_id(0);
                                        out[3 * i] = (ulong)shared;
                                        out[3 * i + 1] = (ulong)own;
                                        out[3 * i + 2] = (ulong)before;
                                    }),
                                    "");
    cl_ulong addresses[40][3];
    cl_mem out = make_buffer(sizeof addresses, NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, 40, 20);
    EXPECT_OK(
        clEnqueueReadBuffer(fixture.queue, out, CL_TRUE, 0, sizeof addresses, addresses, 0, NULL, NULL));
    for (int i = 0; i < 40; i++) {
        ck_assert_uint_eq(addresses[i][0] % 1024, 0);
        ck_assert_uint_eq(addresses[i][1] % 512, 0);
    }
}

TEST_LOOP(floats_added_by_exchange_all_arrive, WIDTH_COUNT)
{
    use_width(iteration);
    cl_kernel kernel = build_kernel(SOURCE(
                                        float add(volatile global float *sum, float term) {
                                            uint expected, found = as_uint(*sum);
                                            do {
                                                expected = found;
                                                found = atomic_cmpxchg((volatile global uint *)sum, expected,
                                                                       as_uint(as_float(expected) + term));
                                            } while (found != expected);
                                            return as_float(found);
                                        } kernel void k(global float *sums, global uint *seen) {
                                            int i = get_global_id(0);
                                            seen[(int)add(sums, 1)] = 1;
                                            if (i % 3)
                                                add(sums + 1 + i % 2, i % 5);
                                        }),
                                    "");
    enum {
        COUNT = 3001
    };
    float expected[3] = {COUNT};
    uint32_t seen[COUNT] = {0}, ones[COUNT];
    for (int i = 0; i < COUNT; i++) {
        expected[1 + i % 2] += (float)(i % 3 ? i % 5 : 0);
        ones[i] = 1;
    }
    cl_mem sums = make_buffer(sizeof expected, (float[3]){0}), marks = make_buffer(sizeof seen, seen);
    SET_ARGS(kernel, ARG(sums), ARG(marks));
    launch(kernel, COUNT, 0);
    EXPECT_ELEMENTS(sums, expected, 3);
    EXPECT_ELEMENTS(marks, ones, COUNT);
}

TEST_LOOP(lanes_that_retry_one_exchange_all_get_through, WIDTH_COUNT)
{
    use_width(iteration);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(volatile global uint * products) {
                                        uint factor = 2 * get_global_id(0) + 1, old;
                                        for (uint k = 0; k < factor % 3; k++) {
                                            do
                                                old = products[k];
                                            while (atomic_cmpxchg(&products[k], old, old * factor) != old);
                                        }
                                    }),
                                    "");
    uint32_t expected[2] = {1, 1};
    cl_mem products = make_buffer(sizeof expected, expected);
    for (uint32_t factor = 1; factor < 2 * 999; factor += 2)
        for (uint32_t k = 0; k < factor % 3; k++)
            expected[k] *= factor;
    SET_ARGS(kernel, ARG(products));
    launch(kernel, 999, 0);
    EXPECT_ELEMENTS(products, expected, 2);
}

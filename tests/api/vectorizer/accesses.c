/* Each way in which lanes reach memory, for each size of element, in buffers with not a byte to spare. */
#include "twin.h"

#include "support/arith.h"
#include "support/bytes.h"

#include <stdlib.h>
#include <string.h>

/* The element that work-item i of n reads, and the one that it writes. */
#define PATTERNS(X)                                                                                          \
    X(contiguous, i, i)                                                                                      \
    X(reversed, n - 1 - i, n - 1 - i)                                                                        \
    X(uniform, n / 2, 2 * i)                                                                                 \
    X(every_third, 3 * i, i)                                                                                 \
    X(far_apart, 11 * i, 7 * i)                                                                              \
    X(scattered, i *i % n, i ^ 5)                                                                            \
    X(mostly_contiguous, i < n / 3 ? i + n : i - n / 3, i + i / 20)                                          \
    X(mostly_uniform, i / 20, i & ~(n << 10))

#define DEFINE_PATTERN(name, from, to)                                                                       \
    static size_t name(int i, int n, bool is_store)                                                          \
    {                                                                                                        \
        (void)n;                                                                                             \
        return (size_t)((int[]){from, to})[is_store];                                                        \
    }
PATTERNS(DEFINE_PATTERN)

#define LIST_PATTERN(name, from, to) {name, #from, #to},
static const struct pattern {
    size_t (*place)(int i, int n, bool is_store);
    const char *from, *to;
} patterns[] = {PATTERNS(LIST_PATTERN)};

enum {
    TYPES_PER_KERNEL = 4,
    MOST_ITEMS = 171,
};

static const struct type {
    const char *name;
    size_t size;
} type_sets[][TYPES_PER_KERNEL] = {
    {{"uchar", 1}, {"ushort", 2}, {"uint", 4}, {"ulong", 8}},
    {{"uchar4", 4}, {"uint2", 8}, {"uint4", 16}, {"ulong2", 16}},
    {{"uchar2", 2}, {"ushort2", 4}, {"uchar8", 8}, {"uchar16", 16}},
};

static cl_kernel build_copier(const struct pattern *pattern, const struct type *types, bool masked)
{
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "kernel void copy(");
    for (int t = 0; t < TYPES_PER_KERNEL; t++)
        jet_bytes_printf(&source, "global %s *out%d, global %s *in%d, ", types[t].name, t, types[t].name, t);
    jet_bytes_printf(&source, "global int *on, int n) { int i = get_global_id(0); if (%s) {",
                     masked ? "on[i]" : "true");
    for (int t = 0; t < TYPES_PER_KERNEL; t++)
        jet_bytes_printf(&source, "out%d[%s] = ~in%d[%s];", t, pattern->to, t, pattern->from);
    jet_bytes_printf(&source, "} }");
    cl_kernel kernel = build_kernel(jet_bytes_text(&source), "");
    jet_bytes_free(&source);
    return kernel;
}

static void expect_copies(cl_kernel kernel, const struct pattern *pattern, const struct type *types,
                          const int *on, int n, bool at_start)
{
    size_t counts[2] = {1, 1};
    for (int i = 0; i < n; i++)
        for (int is_store = 0; on[i] && is_store < 2; is_store++)
            counts[is_store] = jet_max(counts[is_store], pattern->place(i, n, is_store) + 1);

    cl_mem buffers[TYPES_PER_KERNEL][2];
    uint8_t *expected[TYPES_PER_KERNEL];
    for (cl_uint t = 0; t < TYPES_PER_KERNEL; t++) {
        size_t size = types[t].size;
        uint8_t *input = random_bytes(counts[0] * size);
        expected[t] = random_bytes(counts[1] * size);
        buffers[t][0] = make_fenced_buffer(counts[1] * size, expected[t], at_start);
        buffers[t][1] = make_fenced_buffer(counts[0] * size, input, at_start);
        for (cl_uint k = 0; k < 2; k++)
            EXPECT_OK(clSetKernelArg(kernel, 2 * t + k, sizeof(cl_mem), &buffers[t][k]));
        for (int i = 0; i < n; i++)
            for (size_t byte = 0; on[i] && byte < size; byte++)
                expected[t][pattern->place(i, n, true) * size + byte] =
                    ~input[pattern->place(i, n, false) * size + byte];
        free(input);
    }
    cl_mem switches = make_buffer(n * sizeof *on, on);
    EXPECT_OK(clSetKernelArg(kernel, 2 * TYPES_PER_KERNEL, sizeof switches, &switches));
    EXPECT_OK(clSetKernelArg(kernel, 2 * TYPES_PER_KERNEL + 1, sizeof n, &n));
    launch(kernel, n, 0);
    for (int t = 0; t < TYPES_PER_KERNEL; t++) {
        EXPECT_ELEMENTS(buffers[t][0], expected[t], counts[1] * types[t].size);
        free(expected[t]);
    }
}

/* With a mask, the first and last few are off, and between them are stretches all on, all off and mixed. */
static void check_pattern(int iteration, bool masked)
{
    use_width(iteration % WIDTH_COUNT);
    const struct pattern *pattern = &patterns[iteration / WIDTH_COUNT];
    for (size_t set = 0; set < JET_COUNT(type_sets); set++) {
        cl_kernel kernel = build_copier(pattern, type_sets[set], masked);
        for (int n = 7; n <= MOST_ITEMS; n += 41) {
            int on[MOST_ITEMS];
            for (int i = 0; i < n; i++)
                on[i] = !masked || (i >= 2 && i < n - 3 && (i < 70 || (i >= 110 && next_random() % 2)));
            expect_copies(kernel, pattern, type_sets[set], on, n, false);
            expect_copies(kernel, pattern, type_sets[set], on, n, true);
        }
    }
}

TEST_LOOP(every_pattern_with_all_lanes_on, JET_COUNT(patterns) * WIDTH_COUNT)
{
    check_pattern(iteration, false);
}

TEST_LOOP(every_pattern_under_a_mask, JET_COUNT(patterns) * WIDTH_COUNT)
{
    check_pattern(iteration, true);
}

TWIN(idle_lanes_lie_before_the_buffer, {
    int i = get_global_id(0);
    if ((in[i] & 7) != 0 && i >= n)
        out[i - n] = in[i - n] + in[2 * (i - n) / 3];
})
TWIN_TEST(idle_lanes_lie_before_the_buffer)
{
    for (int n = 0; n < 40; n += 3)
        COMPARE(.size = {99}, .words = 99, .n = n);
}

TWIN(idle_lanes_point_far_away, {
    uint i = get_global_id(0), place = in[i];
    if (place % 3 == 0)
        place %= n;
    if (place < (uint)n)
        out[i] = in[place] + in[m];
})
TWIN_TEST(idle_lanes_point_far_away)
{
    COMPARE(.size = {150}, .words = 150, .n = 150, .m = 149);
}

TWIN(whole_vectors_are_idle, {
    uint i = get_global_id(0), place = in[i / 16];
    if (place % 3 == 0)
        place &= 255;
    if (place < (uint)n)
        out[i] += in[place] * in[i];
})
TWIN_TEST(whole_vectors_are_idle)
{
    COMPARE(.size = {500}, .words = 500, .n = 500);
}

TWIN(neighbours_are_grouped, {
    int i = get_global_id(0);
    global const uint *record = in + 7 * (in[i] % n);
    global const uchar *bytes = (global const uchar *)(in + 7 * i) + 23;
    out[7 * i + 6] = record[6] - record[4];
    out[7 * i + 4] = record[5] * record[0];
    out[7 * i + 5] = record[1] ^ record[3];
    if (record[0] & m) {
        out[7 * i] = bytes[0] + 3 * bytes[1] + 5 * bytes[2];
        out[7 * i + 1] = bytes[3] - bytes[4];
    }
})
TWIN_TEST(neighbours_are_grouped)
{
    COMPARE(.size = {75}, .words = 7 * 75, .n = 75, .m = 1);
    COMPARE(.size = {64}, .words = 7 * 64, .n = 64, .m = -1);
}

TWIN(grouping_keeps_the_order_of_accesses, {
    int i = 5 * get_global_id(0);
    uint first = in[i];
    out[i + n] = first + 1;
    uint second = in[i + 1];
    out[i + 2] = second * 3;
    out[i + 3] = out[i + m] + in[i + 2];
    out[i + n + 1] = first;
    out[i + 4] = in[i + 3];
})
TWIN_TEST(grouping_keeps_the_order_of_accesses)
{
    for (int k = 0; k < 16; k++)
        COMPARE(.size = {45}, .words = 5 * 45, .overlap = k % 2, .n = k / 2 % 4, .m = 1 + k / 8);
}

TWIN(narrow_indices_wrap_round, {
    uint i = get_global_id(0);
    out[i] = in[(uchar)(i + n)] + 3 * in[128 + (signed char)(i + n)] + 5 * in[(ushort)(i - m) >> 8] +
             7 * in[(i - m) % 256] + (i - m < 40 ? in[i - m] : 1);
})
TWIN_TEST(narrow_indices_wrap_round)
{
    for (int k = 0; k < 9; k += 2)
        COMPARE(.size = {256}, .words = 256, .n = 100 + k, .m = 30 + k);
}

TWIN(a_byte_counts_round_a_ring, {
    uchar place = get_global_id(0) + m;
    uint sum = 0;
    for (int k = 0; k < n; k++)
        sum = sum * 3 + in[place++];
    out[get_global_id(0)] = sum;
})
TWIN_TEST(a_byte_counts_round_a_ring)
{
    COMPARE(.size = {250}, .words = 256, .n = 11, .m = 100);
}

/* The value meets the other lanes' only after its memory has changed. */
TWIN(a_masked_load_stays_before_later_stores, {
    int i = get_global_id(0);
    uint near = i, far = i;
    if (in[i] & 1) {
        near = out[n + i];
        far = out[2 * n + (i * 7 & 63)];
        out[i] = 1;
        out[n + i] ^= 1;
        out[2 * n + (i * 7 & 63)] += 5;
    }
    out[3 * n + i] = near + 3 * far;
})
TWIN_TEST(a_masked_load_stays_before_later_stores)
{
    COMPARE(.size = {64}, .words = 256, .n = 64);
}

/* Three bytes lie in one word or across two. */
TWIN(masked_pixels_of_three_bytes, {
    int i = get_global_id(0);
    global const uchar *pixel = (global const uchar *)in + 3 * (in[i] % n);
    if (in[i] & 256)
        out[i] = pixel[0] + 3 * pixel[1] + 7 * pixel[2];
})
TWIN_TEST(masked_pixels_of_three_bytes)
{
    COMPARE(.size = {75}, .words = 75, .n = 100);
}

TWIN(a_filter_of_bytes_fills_registers, {
    int i = get_global_id(0);
    global const uchar *from = (global const uchar *)in + i;
    if (i < n && from[3] > m) {
        uchar low = min(from[0], from[1]);
        uchar high = max(from[0], from[1]);
        high = min(high, from[2]);
        ((global uchar *)out)[i] = max(low, high);
    }
})
TWIN_TEST(a_filter_of_bytes_fills_registers)
{
    COMPARE(.size = {300}, .words = 70, .n = 277, .m = -1);
    COMPARE(.size = {320}, .group = {16}, .offset = {3}, .words = 70, .n = 277, .m = 100);
}

TWIN(stores_that_leave_gaps, {
    int i = get_global_id(0);
    if (i < n)
        out[2 * i] = in[i];
    ((global ushort *)out)[4 * i + 3] = in[i] >> 3;
})
TWIN_TEST(stores_that_leave_gaps)
{
    for (int n = 0; n < 80; n += 13)
        COMPARE(.size = {77}, .words = 154, .n = n);
}

/* Work-group collectives, one straight after another, in full and in short groups. */
#include "harness.h"

#include <math.h>

enum {
    WIDTH = 23,
    HEIGHT = 5,
    GROUP_WIDTH = 10,
    GROUP_HEIGHT = 3,
    ITEMS = WIDTH * HEIGHT
};
enum {
    SUM,
    LEAST,
    SUM_BEFORE,
    MOST_SO_FAR,
    LEAST_BEFORE,
    BROADCAST,
    WIDE_SUM,
    ANY,
    ALL,
    RESULT_COUNT
};

static const char source[] = SOURCE(kernel void k(global const int *in, global double *out) {
    T x = in[get_global_linear_id()];
    out += 9 * get_global_linear_id();
    *out++ = work_group_reduce_add(x);
    *out++ = work_group_reduce_min(x);
    *out++ = work_group_scan_exclusive_add(x);
    *out++ = work_group_scan_inclusive_max(x);
    *out++ = work_group_scan_exclusive_min(x);
    *out++ = work_group_broadcast(x, 2, 1);
    *out++ = work_group_scan_inclusive_add((long)x << 32);
    *out++ = work_group_any(x == 22 ? 4 : 0) != 0;
    *out++ = work_group_all(x < 90 ? -2 : 0) != 0;
});

static void expect_group(const int *in, int left, int top, double identity, double out[][RESULT_COUNT])
{
    int members[GROUP_WIDTH * GROUP_HEIGHT];
    int count = 0;
    for (int y = top; y < top + GROUP_HEIGHT && y < HEIGHT; y++)
        for (int x = left; x < left + GROUP_WIDTH && x < WIDTH; x++)
            members[count++] = y * WIDTH + x;

    double sum = 0;
    double least = identity;
    double most = -INFINITY;
    bool any = false;
    for (int i = 0; i < count; i++) {
        double *results = out[members[i]];
        int value = in[members[i]];
        results[SUM_BEFORE] = sum;
        results[LEAST_BEFORE] = least;
        sum += value;
        least = fmin(least, value);
        most = fmax(most, value);
        any |= value == 22;
        results[MOST_SO_FAR] = most;
        results[WIDE_SUM] = sum * 0x1p32;
    }
    for (int i = 0; i < count; i++) {
        double *results = out[members[i]];
        results[SUM] = sum;
        results[LEAST] = least;
        results[BROADCAST] = in[(top + 1) * WIDTH + left + 2];
        results[ANY] = any;
        results[ALL] = most < 90;
    }
}

static const struct {
    const char *options;
    double identity_of_min;
} types[] = {
    {"-cl-std=CL3.0 -DT=int", CL_INT_MAX},
    {"-cl-std=CL3.0 -DT=ulong", 0x1p64},
    {"-cl-std=CL2.0 -DT=float", INFINITY},
};

TEST_LOOP(in_two_dimensions, sizeof(types) / sizeof(*types))
{
    int values[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        values[i] = (i * 37 + 11) % 101;
    double expected[ITEMS][RESULT_COUNT];
    for (int top = 0; top < HEIGHT; top += GROUP_HEIGHT)
        for (int left = 0; left < WIDTH; left += GROUP_WIDTH)
            expect_group(values, left, top, types[iteration].identity_of_min, expected);

    cl_kernel kernel = build_kernel(source, types[iteration].options);
    cl_mem in = make_buffer(sizeof(values), values);
    cl_mem out = make_buffer(sizeof(expected), NULL);
    SET_ARGS(kernel, ARG(in), ARG(out));
    launch_nd(kernel, 2, NULL, SIZES(WIDTH, HEIGHT), SIZES(GROUP_WIDTH, GROUP_HEIGHT));
    EXPECT_ELEMENTS(out, (double *)expected, sizeof(expected) / sizeof(double));
}

/* A kernel that has run long with the same small loop bounds is compiled again for them. */
#include "harness.h"

#include <ftw.h>
#include <math.h>
#include <stdlib.h>

enum {
    COUNT = 1 << 16,
    /* Each takes well over 10 microseconds, so together they make the kernel hot on any machine. */
    MAX_LAUNCHES = 20000,
};

static int cached_files;

static int count_file(const char *path, const struct stat *status, int kind)
{
    (void)path, (void)status;
    cached_files += kind == FTW_F;
    return 0;
}

static int count_cached_files(void)
{
    cached_files = 0;
    ck_assert_int_eq(ftw(getenv("XDG_CACHE_HOME"), count_file, 4), 0);
    return cached_files;
}

static float input[COUNT];

static void filter(cl_kernel kernel, cl_mem in, cl_mem out, int radius, float *result)
{
    SET_ARGS(kernel, ARG(in), ARG(out), ARG(radius), ARG((int)COUNT));
    launch(kernel, COUNT, 0);
    EXPECT_OK(clEnqueueReadBuffer(fixture.queue, out, CL_TRUE, 0, sizeof input, result, 0, NULL, NULL));
}

static void expect_filtered(const float *result, int radius)
{
    for (int i = 0; i < COUNT; i++) {
        double sum = 0;
        for (int k = -radius; k <= radius; k++)
            sum += i + k >= 0 && i + k < COUNT ? k * 0.1 + input[i + k] : 0;
        if (fabs(result[i] - sum) > 1e-4)
            ck_abort_msg("element %d is %g, not %g", i, result[i], sum);
    }
}

TEST(results_stay_the_same_bit_for_bit)
{
    ck_assert_int_eq(setenv("JETCL_TUNE", "0", true), 0);
    /* With k known, k * 0.1f is a product of constants, which must still be rounded as it was before. */
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global const float *in, global float *out, int radius, int n) {
                         int i = get_global_id(0);
                         float sum = 0;
                         for (int k = -radius; k <= radius; k++)
                             if (i + k >= 0 && i + k < n)
                                 sum += k * 0.1f + in[i + k];
                         out[i] = sum;
                     }),
                     "");
    static float first[COUNT], later[COUNT];
    for (int i = 0; i < COUNT; i++)
        input[i] = (float)(i * 7919 % 1000) / 1001;
    cl_mem in = make_buffer(sizeof input, input);
    cl_mem out = make_buffer(sizeof input, NULL);
    filter(kernel, in, out, 3, first);
    expect_filtered(first, 3);

    int cold = count_cached_files();
    for (int i = 0; i < MAX_LAUNCHES && count_cached_files() == cold; i++)
        filter(kernel, in, out, 3, later);
    ck_assert_int_gt(count_cached_files(), cold);
    ck_assert_mem_eq(first, later, sizeof first);

    filter(kernel, in, out, 2, later);
    expect_filtered(later, 2);
}

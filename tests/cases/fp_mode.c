/*
 * Kernels round to nearest and keep denormals, whatever mode the host thread or an earlier kernel used.
 * The host thread's own mode is left as it was.
 */
#include "case.h"

#include <fenv.h>

#ifdef __SSE__
#include <xmmintrin.h>

static void flush_denormals(void)
{
    _mm_setcsr(_mm_getcsr() | 0x8040);
}

static unsigned host_mode(void)
{
    return (_mm_getcsr() & ~_MM_EXCEPT_MASK) | (unsigned)fegetround() << 16;
}
#else
static void flush_denormals(void)
{
}

static unsigned host_mode(void)
{
    return fegetround();
}
#endif

static const char source[] = SOURCE(kernel void k(global const float *in, global float *out, float tiny) {
    uint g = get_global_id(0);
    float x = in[g];
    out[3 * g] = x + 0x1p-25f;
    out[3 * g + 1] = (float)(as_int(x) | 1);
    out[3 * g + 2] = x * tiny;
});

enum {
    ITEMS = 4096
};
static const float tiny = 0x1p-135f;
static float in[ITEMS], expected[3 * ITEMS];

static cl_mem run(const char *options)
{
    unsigned before = host_mode();
    cl_kernel kernel = build_kernel(source, options);
    cl_mem out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(make_buffer(sizeof in, in)), ARG(out), ARG(tiny));
    launch(kernel, ITEMS, 16);
    ck_assert_uint_eq(host_mode(), before);
    return out;
}

TEST_BARE(no_mode_leaks_either_way)
{
    for (cl_uint g = 0; g < ITEMS; g++) {
        cl_int bits = 0x3f800000 | scramble(g) >> 9;
        memcpy(&in[g], &bits, sizeof bits);
        expected[3 * g] = in[g] + 0x1p-25f;
        expected[3 * g + 1] = (float)(bits | 1);
        expected[3 * g + 2] = in[g] * tiny;
    }

    /* Threads that are started from here on inherit this mode. */
    fesetround(FE_UPWARD);
    flush_denormals();
    unsigned odd_mode = host_mode();
    open_fixture();
    ck_assert_uint_eq(host_mode(), odd_mode);
    EXPECT_ELEMENTS(run(""), expected, JET_COUNT(expected));

    fesetenv(FE_DFL_ENV);
    run("-cl-denorms-are-zero -cl-fast-relaxed-math");
    EXPECT_ELEMENTS(run(""), expected, JET_COUNT(expected));
}

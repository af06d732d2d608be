/*
 * Integer division by zero, or of the least value by -1, gives an unspecified value and no exception.
 * The runtime manages this, and everything else, without changing the process's signal handlers.
 */
#include "case.h"

#include <signal.h>

static const char source[] =
    SOURCE(kernel void k(global const int *a, global const int *b, global int4 *out, int zero) {
        uint g = get_global_id(0);
        out[g].x = a[g] / b[g];
        out[g].y = a[g] % b[g];
        out[g].z = (int)(((long)a[g] << 32) / b[g] >> 32);
        out[g].w = ((uint4)(a[g]) / (uint4)(b[g], zero, 3, b[g])).z + (g == 9 ? 7 / zero : 0);
    });

static void divide_by_zero(void)
{
    enum {
        ITEMS = 64
    };
    cl_int a[ITEMS], b[ITEMS];
    cl_int4 results[ITEMS];
    for (int g = 0; g < ITEMS; g++) {
        a[g] = g % 8 == 3 ? INT32_MIN : (cl_int)scramble(g);
        b[g] = g % 5 - 2;
    }
    cl_kernel kernel = build_kernel(source, "");
    cl_mem out = make_buffer(sizeof results, NULL);
    SET_ARGS(kernel, ARG(make_buffer(sizeof a, a)), ARG(make_buffer(sizeof b, b)), ARG(out), ARG(0));
    launch(kernel, ITEMS, 32);
    read_buffer(out, sizeof results, results);

    for (int g = 0; g < ITEMS; g++) {
        if (b[g] == 0 || (a[g] == INT32_MIN && b[g] == -1))
            continue;
        cl_int remainder = a[g] % b[g];
        ck_assert_int_eq(results[g].x, a[g] / b[g]);
        ck_assert_int_eq(results[g].y, remainder);
        ck_assert_int_eq(results[g].z, (cl_int)(a[g] * (1ll << 32) / b[g] >> 32));
        if (g != 9)
            ck_assert_int_eq(results[g].w, (cl_uint)a[g] / 3);
    }
}

static void hosts_handler(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

TEST_BARE(divides_by_zero_without_a_handler)
{
    enum {
        SIGNALS = 32
    };
    struct sigaction before[SIGNALS], after;
    signal(SIGSEGV, hosts_handler);
    signal(SIGINT, hosts_handler);
    for (int number = 1; number < SIGNALS; number++)
        ck_assert_int_eq(sigaction(number, NULL, &before[number]), 0);

    open_fixture();
    divide_by_zero();

    for (int number = 1; number < SIGNALS; number++) {
        ck_assert_int_eq(sigaction(number, NULL, &after), 0);
        ck_assert_msg(after.sa_handler == before[number].sa_handler, "the handler of signal %d changed",
                      number);
    }
}

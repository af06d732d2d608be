/* Kernels that the back end once got wrong, reduced from generated ones. */
#include "harness.h"

#include <stdlib.h>

enum {
    COUNT = 64,
};

/* Defines `name`, a function of the host, and `name_source`, a kernel that applies it to each element. */
#define ON_BOTH_SIDES(name, ...)                                                                             \
    static int name(int value) __VA_ARGS__ static const char name##_source[] =                               \
        "int f(int value)" #__VA_ARGS__                                                                      \
        "kernel void k(global int *a) { a[get_global_id(0)] = f(a[get_global_id(0)]); }"

static void expect_same_results(int (*on_host)(int), const char *source)
{
    int values[COUNT], expected[COUNT];
    for (int i = 0; i < COUNT; i++) {
        values[i] = i;
        expected[i] = on_host(i);
    }
    setenv("JETCL_WIDTH", "8", 1);
    cl_kernel kernel = build_kernel(source, "");
    cl_mem buffer = make_buffer(sizeof values, values);
    SET_ARGS(kernel, ARG(buffer));
    launch(kernel, COUNT, 0);
    EXPECT_ELEMENTS(buffer, expected, COUNT);
}

ON_BOTH_SIDES(two_entries, {
    int rounds = 0;
    if (value & 1)
        goto second;
first:
    if (value > 40 && rounds++ < 3)
        goto first;
second:
    if ((value & 6) == 2 && rounds++ < 3)
        goto first;
    return rounds;
});

TEST(branch_to_two_entries_of_a_loop)
{
    expect_same_results(two_entries, two_entries_source);
}

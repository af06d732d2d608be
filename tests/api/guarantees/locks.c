/* Work-items that wait for each other, or for the host. */
#include "twin.h"

#include "support/arith.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum {
    GROUP = 32,
    ITEMS = 4 * GROUP,
};

static const struct {
    const char *take;
    const char *give;
} locks[] = {
    {"while (atomic_inc(lock) != 0);", "atomic_xchg(lock, 0);"},
    {"while (atomic_inc(lock) >= 1) atomic_dec(lock);", "atomic_dec(lock);"},
    {"while (atomic_dec(lock) < 0) atomic_inc(lock);", "atomic_inc(lock);"},
    {"int turn = atomic_inc(lock + 1); while (atomic_add(lock, 0) < turn);", "atomic_inc(lock);"},
    {"int turn = atomic_inc(lock + 1); while (*lock != turn);", "atomic_inc(lock);"},
    {"while (atomic_add(lock, 2) & 1 || atomic_or(lock, 1) & 1);", "atomic_and(lock, 0);"},
    {"for (bool mine = false; !mine;) if (atomic_add(lock, 1) == 0) mine = atomic_inc(lock + 1) >= 0;",
     "atomic_min(lock, 0);"},
    {"while (atomic_cmpxchg(lock, 0, 1));", "atomic_xchg(lock, 0);"},
    {"while (atomic_max(lock, 1));", "atomic_min(lock, 0);"},
};

/* Each draws a number from a plain counter that lies beside the lock, and keeps it across a barrier. */
TEST_LOOP(locks_of_each_kind_guard_a_counter, 2 * JET_COUNT(locks))
{
    bool is_local = iteration % 2;
    char *source;
    ck_assert_int_gt(asprintf(&source,
                              "kernel void k(global int *shared, global int *drawn) {"
                              "    local int own[3], ones[32];"
                              "    own[0] = own[1] = own[2] = 0;"
                              "    barrier(CLK_LOCAL_MEM_FENCE);"
                              "    volatile %s;"
                              "    %s int number = ((%s int *)lock)[2]++; %s"
                              "    ones[get_local_id(0)] = 1;"
                              "    barrier(CLK_LOCAL_MEM_FENCE);"
                              "    atomic_add(drawn + number, ones[31 - get_local_id(0)]);"
                              "}",
                              is_local ? "local int *lock = own" : "global int *lock = shared",
                              locks[iteration / 2].take, is_local ? "local" : "global",
                              locks[iteration / 2].give),
                     0);
    cl_kernel kernel = build_kernel(source, "");
    int expected[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        expected[i] = !is_local ? 1 : i < GROUP ? ITEMS / GROUP : 0;
    cl_mem drawn = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(make_buffer(3 * sizeof(int), NULL)), ARG(drawn));
    launch(kernel, ITEMS, GROUP);
    EXPECT_ELEMENTS(drawn, expected, ITEMS);
}

TEST_LOOP(a_barrier_passes_on_what_one_work_item_waited_for, 3)
{
    static const char *const polls[] = {
        "!atomic_load_explicit((global atomic_int *)box, memory_order_acquire, memory_scope_all_svm_devices)",
        "!*(volatile global int *)box",
        "!atomic_load_explicit((global atomic_int *)box, memory_order_relaxed, memory_scope_all_svm_devices)",
    };
    char *source;
    ck_assert_int_gt(asprintf(&source,
                              "kernel void k(global int *box, global int *out) {"
                              "    local int tile[32];"
                              "    if (get_local_id(0) == 31) while (%s);"
                              "    barrier(CLK_GLOBAL_MEM_FENCE);"
                              "    tile[get_local_id(0)] = box[1 + get_local_id(0)];"
                              "    barrier(CLK_LOCAL_MEM_FENCE);"
                              "    out[get_local_id(0)] = tile[31 - get_local_id(0)];"
                              "}",
                              polls[iteration]),
                     0);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0");
    atomic_int *box = clSVMAlloc(fixture.context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS,
                                 (1 + GROUP) * sizeof *box, 0);
    for (int i = 0; i <= GROUP; i++)
        box[i] = 0;
    int expected[GROUP];
    cl_mem out = make_buffer(sizeof expected, NULL);
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, box));
    EXPECT_OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
    EXPECT_OK(
        clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(GROUP), SIZES(GROUP), 0, NULL, NULL));
    /* Long enough for the others to read too early, if nothing holds them back. */
    usleep(50000);
    for (int i = 0; i < GROUP; i++)
        box[1 + i] = expected[GROUP - 1 - i] = i + 1;
    box[0] = 1;
    EXPECT_ELEMENTS(out, expected, GROUP);
}

/* Atomic functions under contention: between the lanes of a vector, and between threads. */
#include "harness.h"

enum {
    ITEMS = 4000,
    GROUP = 50
};

/* Returns the buffer, zeroed at first, that the kernel has run on. */
static cl_mem contend(const char *source, const char *options)
{
    cl_kernel kernel = build_kernel(source, options);
    cl_mem counters = make_buffer((ITEMS + 16) * sizeof(cl_long), NULL);
    SET_ARGS(kernel, ARG(counters));
    launch(kernel, ITEMS, GROUP);
    return counters;
}

static const char legacy_source[] = SOURCE(kernel void k(global T *c) {
    T i = get_global_id(0);
    F(add)(c + 0, i);
    F(sub)(c + 1, 2);
    F(dec)(c + 2);
    F(min)(c + 3, 5 - i);
    F(max)((global U *)c + 4, (U)(i - 9));
    F(or)(c + 5, (T)1 << i % 7);
    F(xor)(c + 6, i + 1);
    F(and)(c + 5, ~(T)128);
    for (T seen = 0, old; (old = F(cmpxchg)(c + 7, seen, seen + 3)) != seen;)
        seen = old;
    /* Each ticket is drawn once. */
    F(add)(c + 8, 1 + F(xchg)(c + 10 + F(inc)(c + 9), 1));
});

#define LEGACY_RESULTS                                                                                       \
    ITEMS *(ITEMS - 1) / 2, -2 * ITEMS, -ITEMS, 6 - ITEMS, -1, 127, ITEMS, 3 * ITEMS, ITEMS, ITEMS, 1

TEST(legacy_functions_of_32_bits)
{
    EXPECT_BUFFER(contend(legacy_source, "-DT=int -DU=uint -DF(name)=atomic_##name"), cl_int, LEGACY_RESULTS);
}

TEST(legacy_functions_of_64_bits)
{
    EXPECT_BUFFER(contend(legacy_source, "-DT=long -DU=ulong -DF(name)=atom_##name"), cl_long,
                  LEGACY_RESULTS);
}

TEST(local_counters_are_counted_per_group)
{
    const char *source = SOURCE(kernel void k(global int *c) {
        local int count;
        local float last;
        count = 0;
        last = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_add(c, atomic_inc(&count));
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_add(c + 1, (int)(2 * atomic_xchg(&last, 0.5F)));
    });
    EXPECT_BUFFER(contend(source, ""), int, ITEMS *(GROUP - 1) / 2, ITEMS - ITEMS / GROUP);
}

TEST(c11_functions_of_integers)
{
    const char *source = SOURCE(kernel void k(global atomic_long * c) {
        long i = get_global_id(0);
        atomic_fetch_add(c + 0, i << 32);
        atomic_fetch_sub_explicit(c + 1, 2, memory_order_relaxed);
        atomic_fetch_min_explicit(c + 2, -i, memory_order_acq_rel, memory_scope_device);
        atomic_fetch_add((global atomic_uintptr_t *)c + 3, (ptrdiff_t)-1);
        long seen = atomic_load_explicit(c + 4, memory_order_acquire);
        while (!atomic_compare_exchange_weak(c + 4, &seen, seen + 3)) {
        }
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_all_devices);
        if (!atomic_flag_test_and_set((global atomic_flag *)(c + 5)))
            atomic_fetch_add(c + 6, 1);
        atomic_store_explicit(c + 7, 9, memory_order_release);
        atomic_init(c + 8 + i, 4);
    });
    EXPECT_BUFFER(contend(source, "-cl-std=CL3.0"), cl_long, (cl_long)(ITEMS * (ITEMS - 1) / 2) << 32,
                  -2 * ITEMS, 1 - ITEMS, -ITEMS, 3 * ITEMS, 1, 1, 9, 4);
}

TEST(c11_functions_of_floats)
{
    const char *source = SOURCE(kernel void k(global atomic_float * c) {
        float seen = 0;
        while (!atomic_compare_exchange_strong(c, &seen, seen + 0.5F)) {
        }
        atomic_fetch_max(c + 1, (float)get_global_id(0));
        /* The comparison is of bits, so the zeros differ. */
        float negative_zero = -0.0F;
        if (atomic_compare_exchange_strong(c + 2, &negative_zero, 1.0F) || signbit(negative_zero))
            atomic_store(c + 3, 1.0F);
    });
    EXPECT_BUFFER(contend(source, "-cl-std=CL2.0"), float, ITEMS * 0.5F, ITEMS - 1, 0, 0);
}

static const char floating_source[] =
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" SOURCE(kernel void k(global double *out) {
        global ATOMIC *c = (global ATOMIC *)(out + 8);
        local ATOMIC in_group;
        atomic_store(&in_group, (T)0);
        barrier(CLK_LOCAL_MEM_FENCE);
        T found =
            atomic_fetch_sub_explicit(&in_group, (T)0.5F, memory_order_relaxed, memory_scope_work_group);
        global atomic_double *totals = (global atomic_double *)out;
        atomic_fetch_add(totals, found);

        /* Every sum on the way is exact, even in half precision. */
        size_t i = get_global_id(0);
        if (i % 2)
            atomic_fetch_add(totals + 1, atomic_fetch_add_explicit(c, (T)1, memory_order_relaxed));
        atomic_fetch_min(c + 1, i % 3 ? -(T)(i % 1000) : (T)NAN);
        atomic_fetch_max(c + 2, i % 3 ? (T)(i % 500) : (T)NAN);
        atomic_fetch_min(totals + 2, atomic_load(c + 1));
        atomic_fetch_max(totals + 3, atomic_load(c + 2));
    });

static const char *const floating_options[] = {
    "-cl-std=CL3.0 -DT=float -DATOMIC=atomic_float",
    "-cl-std=CL2.0 -DT=double -DATOMIC=atomic_double",
    "-cl-std=CL3.0 -DT=half -DATOMIC=atomic_half",
};

TEST_LOOP(floating_point_arithmetic, sizeof floating_options / sizeof *floating_options)
{
    EXPECT_BUFFER(contend(floating_source, floating_options[iteration]), double, -0.25 * ITEMS * (GROUP - 1),
                  0.25 * ITEMS * (0.5 * ITEMS - 1), -999, 499);
}

/* Each term is lost in rounding, but the sum of two would not be. Idle lanes must leave -0 as it is. */
TEST(floating_point_updates_round_one_by_one)
{
    const char *source = SOURCE(kernel void k(global atomic_float * c) {
        float term = 0.75F + get_global_id(0) % 2 * 0.125F;
        if (get_global_id(0) % 3 == 0) {
            atomic_fetch_add(c, term);
            atomic_fetch_add(c + 1, -0.0F * term);
            atomic_fetch_sub(c + 2, 0.0F * term);
            atomic_fetch_min(c + 3, term);
            atomic_fetch_max(c + 4, -term);
        }
    });
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0");
    cl_mem values = make_buffer(5 * sizeof(float), (float[]){0x1p24F, -0.0F, -0.0F, 5, -5});
    SET_ARGS(kernel, ARG(values));
    launch(kernel, ITEMS, GROUP);
    EXPECT_BUFFER(values, float, 0x1p24F, -0.0F, -0.0F, 0.75F, -0.75F);
}

/* Work-items and sub-groups that wait for later ones of their group. Each test hangs if those cannot go on.
 */
#include "twin.h"

#include <stdlib.h>

enum {
    GROUP = 70,
    COUNT = 2 * GROUP,
    /* Beside the widths: for a debugger, and checked. */
    MODE_COUNT = WIDTH_COUNT + 2,
};

static cl_kernel build_in_mode(int mode, const char *source)
{
    if (mode < WIDTH_COUNT)
        use_width(mode);
    if (mode == WIDTH_COUNT + 1)
        setenv("JETCL_CHECK", "1", true);
    open_fixture();
    return build_kernel(source, mode == WIDTH_COUNT ? "-cl-std=CL3.0 -g" : "-cl-std=CL3.0");
}

DEFINE_TEST(work_items_pass_a_sum_backward, MODE_COUNT, false)
{
    cl_kernel kernel = build_in_mode(iteration, SOURCE(kernel void k(global atomic_int * sums, int size) {
                                         int id = get_global_id(0), own[3] = {id, 2 * id, 3 * id}, after = 1;
                                         if (id % size != size - 1)
                                             while (!(after = atomic_load(&sums[id + 1])))
                                                 continue;
                                         atomic_store(&sums[id], after + own[after % 3]);
                                     }));
    int expected[COUNT];
    for (int id = COUNT; id-- > 0;) {
        int after = id % GROUP == GROUP - 1 ? 1 : expected[id + 1];
        expected[id] = after + (after % 3 + 1) * id;
    }
    cl_mem sums = make_buffer(sizeof expected, (int[COUNT]){0});
    SET_ARGS(kernel, ARG(sums), ARG(GROUP));
    launch(kernel, COUNT, GROUP);
    EXPECT_ELEMENTS(sums, expected, COUNT);
}

DEFINE_TEST(sub_groups_go_round_backward_between_barriers, MODE_COUNT, false)
{
    cl_kernel kernel = build_in_mode(iteration, SOURCE(kernel void k(global int *out) {
                                         local atomic_int turn;
                                         int count = get_num_sub_groups(),
                                             place = count - 1 - get_sub_group_id();
                                         int sum = get_local_linear_id();
                                         if (sum == 0)
                                             atomic_store(&turn, 0);
                                         barrier(CLK_LOCAL_MEM_FENCE);
                                         for (int round = 0; round < 3; round++) {
                                             int seen = 0;
                                             if (get_sub_group_local_id() == 0)
                                                 while ((seen = atomic_load(&turn)) != round * count + place)
                                                     continue;
                                             sum += sub_group_broadcast(seen, 0);
                                             if (get_sub_group_local_id() == 1)
                                                 atomic_fetch_add(&turn, 1);
                                             sub_group_barrier(CLK_LOCAL_MEM_FENCE);
                                         }
                                         barrier(CLK_LOCAL_MEM_FENCE);
                                         out[get_global_linear_id()] = sum + 1000 * atomic_load(&turn);
                                     }));
    int expected[COUNT];
    for (int i = 0; i < COUNT; i++)
        expected[i] = i % GROUP + 3 * (4 - i % GROUP / 16) + 15 + 15000;
    cl_mem out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, COUNT, GROUP);
    EXPECT_ELEMENTS(out, expected, COUNT);
    launch_nd(kernel, 2, NULL, SIZES(10, 14), SIZES(10, 7));
    EXPECT_ELEMENTS(out, expected, COUNT);
}

TEST(a_large_group_with_no_private_memory_waits_for_its_last)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(volatile global int *flags) {
                                        size_t id = get_global_id(0);
                                        while (id < 999 && !flags[999])
                                            continue;
                                        flags[id] = 7;
                                    }),
                                    "");
    cl_mem flags = make_buffer(1000 * sizeof(int), (int[1000]){0});
    SET_ARGS(kernel, ARG(flags));
    launch(kernel, 1000, 1000);
    EXPECT_BUFFER(flags, int, 7, 7, 7);
}

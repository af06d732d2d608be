/* Sub-group functions among loops, barriers and calls, in groups of 10 by 3 and the short ones at the edges.
 */
#include "harness.h"
#include "support/arith.h"

#include <stdio.h>

enum {
    COLUMNS = 24,
    ROWS = 5,
    GROUP_COLUMNS = 10,
    GROUP_ROWS = 3,
    ITEMS = COLUMNS * ROWS
};

static const struct {
    int width;
    const char *options;
} builds[] = {{4, ""}, {8, "-cl-opt-disable"}, {16, ""}, {32, ""}};

/* The inputs of one work-item's group, by linear local id, and its sub-group's span of them. */
struct place {
    int x[GROUP_COLUMNS * GROUP_ROWS];
    int count;
    int own;
    int first;
    int end;
    int width;
};

static int input_of(int item)
{
    return (item * item + item * 7 + 3) % 11;
}

static struct place place_of(int item, int width)
{
    struct place place = {.width = width};
    for (int other = 0; other < ITEMS; other++) {
        place.own = other == item ? place.count : place.own;
        if (other % COLUMNS / GROUP_COLUMNS == item % COLUMNS / GROUP_COLUMNS &&
            other / COLUMNS / GROUP_ROWS == item / COLUMNS / GROUP_ROWS)
            place.x[place.count++] = input_of(other);
    }
    place.first = place.own / width * width;
    place.end = (int)jet_min(place.first + width, place.count);
    return place;
}

/* `function` defines `int f(int x, local int *shared)`. */
static void expect_model(int build, const char *function, int (*model)(const struct place *))
{
    char source[2048];
    snprintf(source, sizeof source, "%s\n%s", function,
             SOURCE(kernel __attribute__((intel_reqd_sub_group_size(WIDTH))) void k(global int *data) {
                 local int shared[32];
                 data[get_global_linear_id()] = f(data[get_global_linear_id()], shared);
             }));
    char options[64];
    snprintf(options, sizeof options, "-cl-std=CL3.0 -DWIDTH=%d %s", builds[build].width,
             builds[build].options);

    int inputs[ITEMS];
    int expected[ITEMS];
    for (int item = 0; item < ITEMS; item++) {
        struct place place = place_of(item, builds[build].width);
        inputs[item] = input_of(item);
        expected[item] = model(&place);
    }
    cl_kernel kernel = build_kernel(source, options);
    cl_mem data = make_buffer(sizeof inputs, inputs);
    SET_ARGS(kernel, ARG(data));
    launch_nd(kernel, 2, SIZES(5, 1), SIZES(COLUMNS, ROWS), SIZES(GROUP_COLUMNS, GROUP_ROWS));
    EXPECT_ELEMENTS(data, expected, ITEMS);
}

#define FLOW_TEST(name, ...)                                                                                 \
    static int model_##name(const struct place *place);                                                      \
    TEST_LOOP(name, JET_COUNT(builds))                                                                       \
    {                                                                                                        \
        expect_model(iteration, "int f(int x, local int *shared) " #__VA_ARGS__, model_##name);              \
    }                                                                                                        \
    static int model_##name(const struct place *place)

static int sum_of(const struct place *place, int first, int end)
{
    int sum = 0;
    for (int i = first; i < end; i++)
        sum += place->x[i];
    return sum;
}

FLOW_TEST(scan_of_a_group_across_barriers, {
    int before = sub_group_scan_exclusive_add(x);
    if (get_sub_group_local_id() == get_sub_group_size() - 1)
        shared[get_sub_group_id()] = before + x;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < get_sub_group_id(); i++)
        before += shared[i];
    return before + 1000 * work_group_reduce_add(sub_group_elect() ? 1 : 0);
})
{
    return sum_of(place, 0, place->own) + 1000 * ((place->count + place->width - 1) / place->width);
}

/* A result that is the same in a sub-group is not the same in the group, and must be kept for each. */
FLOW_TEST(results_live_across_barriers, {
    int total = sub_group_reduce_add(x);
    uint id = get_sub_group_id();
    for (int i = 0; i < 3; i++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        total += sub_group_broadcast(x, 0) + id;
    }
    return total + 1000 * get_enqueued_num_sub_groups();
})
{
    return sum_of(place, place->first, place->end) +
           3 * (place->x[place->first] + place->own / place->width) +
           1000 * ((GROUP_COLUMNS * GROUP_ROWS + place->width - 1) / place->width);
}

FLOW_TEST(lanes_leave_a_loop_one_by_one, {
    int total = 0;
    for (int i = 0; i < x; i++)
        total += sub_group_non_uniform_reduce_add(1);
    return total + 1000 * sub_group_reduce_add(1);
})
{
    int total = 0;
    for (int i = place->first; i < place->end; i++)
        total += (int)jet_min(place->x[i], place->x[place->own]);
    return total + 1000 * (place->end - place->first);
}

/* The calls in the two arms look alike, and must not be merged. */
FLOW_TEST(each_arm_has_its_own_lanes, {
    if (x == 3)
        return -1;
    if (x & 1)
        return sub_group_non_uniform_reduce_add(x);
    return sub_group_non_uniform_reduce_add(x);
})
{
    int own = place->x[place->own];
    int total = 0;
    for (int i = place->first; i < place->end; i++)
        total += place->x[i] != 3 && (place->x[i] & 1) == (own & 1) ? place->x[i] : 0;
    return own == 3 ? -1 : total;
}

FLOW_TEST(sub_groups_loop_for_different_times, {
    int rounds = 0;
    for (; sub_group_any(x > 0); rounds++)
        x -= 1;
    return rounds;
})
{
    int most = 0;
    for (int i = place->first; i < place->end; i++)
        most = (int)jet_max(most, place->x[i]);
    return most;
}

/* Unlike a group's barrier, this one may be reached by some sub-groups only. */
FLOW_TEST(barrier_of_a_sub_group, {
    local int *own = shared + get_sub_group_id() * WIDTH;
    uint lane = get_sub_group_local_id();
    for (uint i = 0; i <= get_sub_group_id(); i++) {
        own[lane] = x;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        x = own[(lane + 1) % get_sub_group_size()];
        sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);
    }
    return x;
})
{
    int steps = place->own / place->width + 1;
    return place->x[place->first + (place->own - place->first + steps) % (place->end - place->first)];
}

FLOW_TEST(private_arrays_and_switches, {
    int table[12];
    for (int i = 0; i < 12; i++)
        table[i] = i * x;
    table[x] = sub_group_reduce_max(x);
    switch (x % 3) {
    case 0:
        table[11] += sub_group_non_uniform_reduce_add(1);
        break;
    case 1:
        table[11] -= sub_group_non_uniform_scan_inclusive_add(1);
        break;
    }
    return table[11] + 1000 * sub_group_broadcast(table[x], 0);
})
{
    int own = place->x[place->own];
    int most = 0;
    int alike = 0;
    for (int i = place->first; i < place->end; i++) {
        most = (int)jet_max(most, place->x[i]);
        alike += place->x[i] % 3 == own % 3 && (own % 3 == 0 || i <= place->own);
    }
    return 11 * own + (own % 3 == 0 ? alike : own % 3 == 1 ? -alike : 0) + 1000 * most;
}

FLOW_TEST(after_a_loop_with_two_entries, {
    int steps = 0;
    if (x & 1)
        goto middle;
    while (x > 0) {
        steps++;
    middle:
        x--;
    }
    return sub_group_reduce_add(steps);
})
{
    int total = 0;
    for (int i = place->first; i < place->end; i++)
        total += place->x[i] & ~1;
    return total;
}

/* Without sub-group functions, a kernel that retries an exchange would stay at one lane. */
FLOW_TEST(with_a_retried_exchange, {
    local int *total = shared + get_sub_group_id();
    if (sub_group_elect())
        *total = 0;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    for (int seen = 0, found; (found = atomic_cmpxchg(total, seen, seen + x)) != seen;)
        seen = found;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    return *total + sub_group_reduce_add(x);
})
{
    return 2 * sum_of(place, place->first, place->end);
}

/* Long vectors and rare paths of math functions are what other kernels run lane by lane. */
FLOW_TEST(with_long_vectors_and_slow_math, {
    double16 v = x + (double16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    v = sub_group_broadcast(v * v.sfedcba9876543210, 0);
    return v.s3 + sub_group_reduce_add((int)(fabs(sin(x * 1e30F)) <= 1));
})
{
    int first = place->x[place->first];
    return (first + 3) * (first + 12) + place->end - place->first;
}

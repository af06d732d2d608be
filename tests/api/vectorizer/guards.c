/* What the fast copy of a kernel assumes, with the edge at every place in a bundle. */
#include "twin.h"

#include <limits.h>

TWIN(guard_on_both_sides, {
    int i = get_global_id(0);
    if (i >= m && i < n)
        out[i] = in[i] + i;
})
TWIN_TEST(guard_on_both_sides)
{
    for (int n = 1; n <= 70; n++)
        COMPARE(.size = {200}, .words = n, .n = n, .m = n % 5);
    for (int m = -1; m <= 70; m++)
        COMPARE(.size = {131}, .words = 131, .n = INT_MAX, .m = m);
    COMPARE(.size = {200}, .words = 1, .n = INT_MIN);
    COMPARE(.size = {40000}, .words = 20011, .n = 20011, .m = 9001);
}

TWIN(guards_that_fall_wrap_or_single_out, {
    uint i = get_global_id(0);
    if (n - 3 * (int)i > 20)
        out[i] += in[i];
    if (i + m < 0x80000010U)
        out[i] ^= in[i] * 3;
    if ((int)(i + m) > n)
        out[i] *= in[i] | 1;
    if (i != (uint)n)
        out[i] -= in[i] >> 1;
})
TWIN_TEST(guards_that_fall_wrap_or_single_out)
{
    for (int k = 0; k < 70; k += 3) {
        COMPARE(.size = {100}, .words = 100, .n = 4 * k, .m = -k);
        COMPARE(.size = {100}, .words = 100, .n = k, .m = INT_MAX - k);
    }
}

TWIN(idle_at_first_and_busy_after_a_wrap, {
    uint i = get_global_id(0);
    if (i * 3 + m < (uint)n)
        out[i] = in[i];
})
TWIN_TEST(idle_at_first_and_busy_after_a_wrap)
{
    for (int m = -700; m < 50; m += 31)
        COMPARE(.size = {211}, .words = 211, .n = 100, .m = m);
}

TWIN(guard_under_a_uniform_branch, {
    int i = get_global_id(0);
    uint value = in[i];
    if (m > 0) {
        if (i < n)
            value += in[i + m];
    } else if (i > n) {
        value -= in[i - n];
    }
    out[i] = value;
})
TWIN_TEST(guard_under_a_uniform_branch)
{
    for (int n = 0; n < 99; n += 7)
        for (int m = 0; m < 2; m++)
            COMPARE(.size = {99}, .words = 99, .n = n, .m = m);
}

TWIN(clamped_neighbours, {
    int i = get_global_id(0);
    out[i] = in[max(i - m, 0)] + 3 * in[min(i + m, n - 1)] + 5 * in[clamp(2 * i - 40, 0, n - 1)] +
             7 * in[i + m < n ? i + m : i + m - n];
})
TWIN_TEST(clamped_neighbours)
{
    for (int n = 60; n < 140; n += 7)
        for (int m = 0; m < 50; m += 11)
            COMPARE(.size = {n}, .words = n, .n = n, .m = m);
}

TWIN(unsigned_rows_and_columns, {
    uint i = get_global_id(0), shifted = i + m;
    out[i] = in[shifted / n % 300] + 3 * in[shifted % n] + 5 * in[get_global_id(0) % 130];
})
TWIN_TEST(unsigned_rows_and_columns)
{
    for (int n = 1; n < 300; n += n / 3 + 1) {
        COMPARE(.size = {300}, .words = 300, .n = n);
        COMPARE(.size = {300}, .words = 300, .n = n, .m = -150);
        COMPARE(.size = {300}, .words = 300, .n = n, .m = INT_MAX - 150);
    }
}

TWIN(signed_rows_and_columns, {
    int i = get_global_id(0), shifted = i + m;
    out[i] = in[300 + shifted / n] + 3 * in[300 + shifted % n];
})
TWIN_TEST(signed_rows_and_columns)
{
    static const int divisors[] = {-100, -1, 1, 7, 32, 33, 100, 299};
    for (size_t k = 0; k < sizeof divisors / sizeof *divisors; k++)
        for (int m = -200; m <= 0; m += 50)
            COMPARE(.size = {299}, .words = 600, .n = divisors[k], .m = m);
}

TWIN(bits_chosen_by_arguments, {
    uint i = get_global_id(0);
    out[i] = in[i ^ n] + 3 * in[i & m] + 5 * in[(i | n) & 255] + 7 * in[i >> (n & 7)];
})
TWIN_TEST(bits_chosen_by_arguments)
{
    for (int bit = 1; bit < 256; bit *= 2) {
        COMPARE(.size = {256}, .words = 256, .n = bit, .m = 2 * bit - 1);
        COMPARE(.size = {251}, .words = 256, .n = 256 - bit, .m = ~bit);
        COMPARE(.size = {200}, .offset = {3}, .words = 256, .n = bit, .m = 127);
    }
}

TWIN(bits_chosen_by_constants, {
    uint i = get_global_id(0);
    out[i] = in[i ^ 16] + 3 * in[i ^ 4] + 5 * in[i & 23] + 7 * in[i & ~7U] + 9 * in[i / 24] +
             11 * in[i % 24] + 13 * in[(i >> 4) + (i & 15)] + 15 * in[~i & 255];
})
TWIN_TEST(bits_chosen_by_constants)
{
    COMPARE(.size = {253}, .words = 256);
    COMPARE(.size = {240}, .offset = {5}, .words = 256);
}

TWIN(border_of_a_plane, {
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    if (x >= n || y >= m)
        return;
    if (x == 0 || y == 0 || x == n - 1 || y == m - 1)
        out[i] = in[i];
    else
        out[i] = in[i - n] + 3 * in[i - 1] + 5 * in[i + 1] + 7 * in[i + n];
})
TWIN_TEST(border_of_a_plane)
{
    for (int k = 0; k < 9; k++)
        COMPARE(.size = {112, 13}, .words = (65 + 5 * k) * (3 + k), .n = 65 + 5 * k, .m = 3 + k);
}

/* The sum becomes an `or`, which is right only in the lanes that go on to choose it. */
TWIN(first_lane_computes_what_it_discards, {
    uint i = get_global_id(0), distance = i - m, sum = 0;
    if (distance < 16)
        for (int k = 0; k < 2; k++)
            sum += k * (distance + 16);
    out[i] = sum;
})
TWIN_TEST(first_lane_computes_what_it_discards)
{
    for (int m = 0; m < 40; m += 3)
        COMPARE(.size = {128}, .words = 128, .m = m);
}

TWIN(steps_aside_except_at_the_edges, {
    int i = get_global_id(0);
    if (i < n)
        out[i] = in[i - (i > 0)] + 3 * in[i + (i < n - 1)] + 5 * in[i + (i != m && i + 1 < n)];
})
TWIN_TEST(steps_aside_except_at_the_edges)
{
    COMPARE(.size = {256}, .words = 203, .n = 203, .m = 70);
    COMPARE(.size = {64}, .words = 64, .n = 64, .m = 0);
}

TWIN(counts_from_the_end_of_the_group, {
    int place = get_local_id(0), last = (int)get_local_size(0) - 1;
    size_t first = get_group_id(0) * get_local_size(0);
    if (last - place > m)
        out[first + last - place] = in[first + ((4 * place + 3) & ~3) / 4] + (place ^ 21);
})
TWIN_TEST(counts_from_the_end_of_the_group)
{
    COMPARE(.size = {128}, .group = {64}, .words = 128, .m = 10);
    COMPARE(.size = {120}, .group = {60}, .words = 120, .m = -1);
}

TWIN(int_that_wraps_against_a_long_bound, {
    int i = (int)(get_global_id(0) + m);
    long bound = (long)n * 4;
    if (i < bound)
        out[get_global_id(0)] += 1;
    if ((ulong)i >= (ulong)bound)
        out[get_global_id(0)] ^= in[get_global_id(0)];
    if ((uint)i != bound)
        out[get_global_id(0)] *= 3;
})
TWIN_TEST(int_that_wraps_against_a_long_bound)
{
    for (int k = 0; k < 140; k += 13) {
        COMPARE(.size = {150}, .words = 150, .n = k / 4, .m = -k);
        COMPARE(.size = {150}, .words = 150, .n = k % 2 ? 5 : INT_MAX, .m = INT_MAX - k);
    }
}

TWIN(neighbours_that_stop_or_mirror_at_the_edges, {
    int x = get_global_id(0);
    int mirrored = x - m < 0 ? m - x : x - m;
    mirrored = mirrored < n ? mirrored : 2 * n - 1 - mirrored;
    out[x] = in[x > 0 ? x - 1 : x] + 3 * in[max(x - 40, 0)] + 5 * in[mirrored];
})
TWIN_TEST(neighbours_that_stop_or_mirror_at_the_edges)
{
    for (int m = 0; m < 70; m += 9)
        COMPARE(.size = {200}, .words = 200, .n = 101 + m, .m = m);
}

TWIN(signed_quotient_of_the_id, {
    int i = (int)get_global_id(0) + m;
    out[get_global_id(0)] = (uint)(i / n) * 1000 + in[i % n & 255];
})
TWIN_TEST(signed_quotient_of_the_id)
{
    static const int divisors[] = {-100, -1, 1, 7, 64, 100};
    for (size_t k = 0; k < sizeof divisors / sizeof *divisors; k++)
        COMPARE(.size = {256}, .words = 256, .n = divisors[k], .m = k % 2 ? -70 : 0);
}

TWIN(bound_in_a_buffer, {
    uint i = get_global_id(0);
    if (i < in[0] % 100 + n)
        out[i] = in[min(i + 1, in[1] % 200)];
})
TWIN_TEST(bound_in_a_buffer)
{
    for (int n = 0; n < 100; n += 11)
        COMPARE(.size = {200}, .words = 200, .n = n);
}

TWIN(ids_from_groups, {
    int x = (int)get_group_id(0) * (int)get_local_size(0) + m + (int)get_local_id(0);
    size_t y = get_local_id(1) + get_local_size(1) * get_group_id(1);
    if (x - m < n)
        out[y * n + x - m] = x * 1000 + y + get_num_groups(0);
})
TWIN_TEST(ids_from_groups)
{
    COMPARE(.size = {96, 12}, .group = {48, 3}, .words = 90 * 12, .n = 90, .m = 5);
    COMPARE(.size = {128, 5}, .group = {32, 1}, .words = 127 * 5, .n = 127, .m = -3);
    COMPARE(.size = {128, 4}, .group = {64, 2}, .offset = {7, 1}, .words = 128 * 4, .n = 128);
}

TWIN(ids_that_only_look_global, {
    size_t x = get_group_id(0) * 64 + get_local_id(0);
    out[x] = in[2 * get_group_id(0) * get_local_size(0) + get_local_id(0)] + get_local_id(0);
})
TWIN_TEST(ids_that_only_look_global)
{
    COMPARE(.size = {128}, .group = {32}, .words = 256);
    COMPARE(.size = {128}, .group = {64}, .words = 256);
}

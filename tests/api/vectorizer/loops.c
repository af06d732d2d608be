/* Loops and branches, and the shapes of bundle that loops lead to. */
#include "twin.h"

TWIN(walks_a_row_of_words, {
    int i = get_global_id(0);
    uint hash = 1;
    for (int k = 0; k < n; k++)
        hash = hash * 31 + in[i * m + k];
    out[i] = hash;
})
TWIN_TEST(walks_a_row_of_words)
{
    for (int n = 0; n <= 9; n++)
        COMPARE(.size = {77}, .words = 76 * 9 + n + !n, .n = n, .m = 9);
}

TWIN(walks_a_row_of_bytes, {
    global const uchar *from = (global const uchar *)in + get_global_id(0) * n;
    global uchar *to = (global uchar *)out + get_global_id(0) * n;
    uchar sum = 0;
    for (int k = 0; k < n; k++)
        to[k] = sum += from[k];
})
TWIN_TEST(walks_a_row_of_bytes)
{
    for (int n = 0; n <= 18; n++)
        COMPARE(.size = {76}, .words = 19 * n + !n, .overlap = n % 3 == 0, .n = n);
}

TWIN(strides_over_the_range, {
    uint sum = 0;
    int k = get_global_id(0);
    for (; k < n; k += get_global_size(0))
        sum = sum * 3 + in[k];
    out[get_global_id(0)] = sum + k;
})
TWIN_TEST(strides_over_the_range)
{
    for (int n = 0; n < 400; n += 13)
        COMPARE(.size = {75}, .words = max(n, 75), .n = n);
}

TWIN(runs_until_its_data_says, {
    uint x = in[get_global_id(0)] % n + m, turns = 0;
    do {
        x = x & 1 ? 3 * x + 1 : x / 2;
        turns++;
    } while (x > 2);
    out[get_global_id(0)] = turns * 4 + x;
})
TWIN_TEST(runs_until_its_data_says)
{
    COMPARE(.size = {141}, .words = 141, .n = 1000);
    COMPARE(.size = {141}, .words = 141, .n = 1, .m = 27);
}

TWIN(chases_links, {
    uint place = get_global_id(0);
    for (int k = 0; k < m && place % 7 != 0; k++)
        place = in[place] % n;
    out[get_global_id(0)] = place;
})
TWIN_TEST(chases_links)
{
    for (int m = 0; m < 30; m += 7)
        COMPARE(.size = {333}, .words = 333, .n = 333, .m = m);
}

TWIN(leaves_nested_loops_by_many_ways, {
    uint i = get_global_id(0), x = in[i];
    int outer = 0, inner = 0;
    for (; outer < n; outer++) {
        if (x >> outer & 1)
            continue;
        for (inner = outer; inner < (int)(x % 11); inner++) {
            x = x * 5 + in[inner];
            if (x % 17 == 0)
                return;
            if (x % 13 == 0)
                goto done;
            if (inner == m)
                break;
        }
        switch (x >> 29) {
        case 1:
            x += outer;
            break;
        case 2:
        case 5:
            out[i] ^= x;
            break;
        default:
            x ^= inner;
        }
    }
done:
    out[i] += x + 100 * outer + inner;
})
TWIN_TEST(leaves_nested_loops_by_many_ways)
{
    for (int n = 0; n <= 9; n++)
        COMPARE(.size = {333}, .words = 333, .n = n, .m = 9 - n);
}

TWIN(enters_a_loop_in_its_middle, {
    uint x = in[get_global_id(0)];
    int turns = x % n;
    if (x & 256)
        goto middle;
    while (turns > 0) {
        x = x * 7 + in[turns];
    middle:
        x ^= x >> 3;
        turns--;
    }
    out[get_global_id(0)] = x + turns;
})
TWIN_TEST(enters_a_loop_in_its_middle)
{
    COMPARE(.size = {101}, .words = 101, .n = 6);
}

TWIN(rows_share_their_loads, {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= m)
        return;
    uint sum = 0;
    for (int k = 0; k < m; k++)
        sum += in[y * m + k] * in[k * n + x];
    out[y * n + x] = sum;
})
TWIN_TEST(rows_share_their_loads)
{
    for (int m = 2; m <= 13; m++) {
        COMPARE(.size = {30 + 3 * m, m}, .words = (30 + 3 * m) * m, .n = 30 + 3 * m, .m = m);
        COMPARE(.size = {80, 16}, .group = {16, 8}, .words = 67 * m, .n = 67, .m = m);
    }
}

TWIN(rows_of_a_bundle_diverge, {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    uint sum = 0;
    for (int k = 0; k < n; k++) {
        sum += in[k * width + x] * y;
        if (in[y] >> k & 1)
            sum += in[y + k] / (y % 3 + m);
    }
    out[get_global_linear_id()] = sum;
})
TWIN_TEST(rows_of_a_bundle_diverge)
{
    COMPARE(.size = {53, 11}, .words = 53 * 11, .n = 9, .m = 1);
    COMPARE(.size = {35, 6, 3}, .words = 35 * 18, .n = 5, .m = 2);
}

TWIN(lanes_along_another_dimension, {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int i = (x * get_global_size(2) + z) * n + y;
    if (y < n)
        out[i] = in[i] * x + y - z;
})
TWIN_TEST(lanes_along_another_dimension)
{
    COMPARE(.size = {21, 80}, .words = 21 * 75, .n = 75);
    COMPARE(.size = {3, 77}, .words = 3 * 77, .n = 77);
    COMPARE(.size = {1, 2, 45}, .words = 2 * 45, .n = 2);
}

/* The floats lie between 1 and 2. Halving them is exact, so a fused multiply and add gives the same. */
TWIN(interleaves_float8, {
    int i = get_global_id(0);
    if (i >= n)
        return;
    global const uint8 *row = (global const uint8 *)in + i * 9;
    float8 x = as_float8(row[0] >> 9 | 0x3f800000);
    for (int k = 0; k < m; k++)
        x = (x * 0.5f + 1.0f) * 0.5f + as_float8(row[k] >> 9 | 0x3f800000);
    ((global float8 *)out)[i] = x;
})
TWIN_TEST(interleaves_float8)
{
    for (int n = 1; n < 300; n += 23)
        COMPARE(.size = {277}, .words = 9 * 8 * n, .n = n, .m = n % 10);
}

TWIN(interleaves_float16, {
    uint i = get_global_id(0);
    global const uint16 *row = (global const uint16 *)in + i % n * 9;
    float16 x = as_float16(row[0] >> 9 | 0x3f800000);
    for (int k = 0; k < m; k++)
        x = ((x * 0.5f + 1.0f) * 0.5f + 3.0f) * 0.5f + as_float16(row[k] >> 9 | 0x3f800000);
    ((global float16 *)out)[i] = x;
})
TWIN_TEST(interleaves_float16)
{
    for (int m = 0; m < 10; m++)
        COMPARE(.size = {45}, .words = 9 * 16 * (5 + m), .n = 5 + m, .m = m);
}

/* Too ragged for lanes, so only the opening test is widened. */
TWIN(few_have_work_to_do, {
    int i = get_global_id(0);
    if (i >= n || in[i] % m != 0)
        return;
    uint sum = 0;
    uint seen[4] = {0};
    for (uint k = in[i] >> 28; k < in[i] >> 26; k++) {
        sum += in[in[k % n] % n];
        seen[sum % 4]++;
    }
    out[i] = sum + seen[i % 4] + get_local_id(0);
})
TWIN_TEST(few_have_work_to_do)
{
    COMPARE(.size = {256}, .group = {64}, .words = 203, .n = 203, .m = 3);
    COMPARE(.size = {150}, .group = {75}, .offset = {5}, .words = 155, .n = 155, .m = 1);
}

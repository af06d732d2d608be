/* What lives across a barrier, in groups that do and do not fill their vectors. */
#include "twin.h"

static void compare_in_groups(int n, int m)
{
    COMPARE(.size = {192}, .group = {64}, .words = 192, .n = n, .m = m);
    COMPARE(.size = {39}, .group = {13}, .words = 39, .n = n, .m = m);
    COMPARE(.size = {21, 7}, .group = {16, 4}, .words = 21 * 7, .n = n, .m = m);
}

TWIN(keeps_values_of_every_kind, {
    size_t i = get_global_linear_id(), place = get_local_linear_id();
    uint x = in[i];
    bool odd = out[i] & 1;
    bool all_agree = out[i - get_local_id(0) - get_local_id(1) * get_global_size(0)] & 2;
    uchar byte = out[i] >> 8;
    ulong wide = (ulong)out[i] * x;
    uint4 words = {x, out[i], x / 3, out[i] / 5};
    uchar4 bytes = {(uchar)x, (uchar)out[i], 7, byte};
    global const uint *within = in + out[i] % n;
    global const uint *either = out[i] & 4 ? in : out + i;
    local uint *neighbour = tile + (out[i] & 8 ? place : 0);
    tile[place] = x;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[i] = *neighbour;
    words = words * words + *neighbour;
    bytes += bytes;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[i] = (odd ? *within : *either) + (all_agree ? byte : 1) + (uint)(wide >> 20) + words[x & 3] +
             bytes[x >> 30];
})
TWIN_TEST(keeps_values_of_every_kind)
{
    compare_in_groups(39, 0);
}

TWIN(sums_in_a_tree, {
    int place = get_local_linear_id(), count = get_local_size(0) * get_local_size(1);
    tile[place] = in[get_global_linear_id()];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int distance = 32; distance > 0; distance /= 2) {
        if (place < distance && place + distance < count)
            tile[place] += tile[place + distance];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (place == 0)
        out[get_global_linear_id()] = tile[0];
})
TWIN_TEST(sums_in_a_tree)
{
    compare_in_groups(0, 0);
    COMPARE(.size = {3}, .group = {1}, .words = 3);
}

/* The group's own values must get across even where no work-item has anything else to do. */
TWIN(counts_turns_while_all_are_idle, {
    int place = get_local_id(0);
    uint shared = in[0];
    for (int turn = 0; turn < n; turn++) {
        if (place >= m && place < turn)
            out[get_global_linear_id()] += shared;
        shared = shared * 3 + in[turn];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    out[get_global_linear_id()] ^= shared;
})
TWIN_TEST(counts_turns_while_all_are_idle)
{
    compare_in_groups(0, 0);
    compare_in_groups(20, 9);
    compare_in_groups(5, 100);
}

TWIN(swaps_values_round_a_loop, {
    int place = get_local_linear_id(), count = get_local_size(0) * get_local_size(1);
    uint own = in[get_global_linear_id()], other = place, first = 1, second = 2;
    int index = get_global_linear_id();
    for (int turn = 0; turn < n; turn++) {
        tile[place] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint before = own, sum = first + second;
        own = other + tile[(place + first) % count] + in[index];
        other = before;
        first = second;
        second = sum;
        index = own & 64 ? index : index / 2;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_linear_id()] = own * 3 + other + first;
})
TWIN_TEST(swaps_values_round_a_loop)
{
    for (int n = 0; n < 4; n++)
        compare_in_groups(n, 0);
}

TWIN(groups_take_different_barriers, {
    size_t place = get_local_linear_id(), group = get_group_id(0) + n;
    uint x = in[get_global_linear_id()];
    uint history[5] = {1, 2, 3, 4, 5};
    history[x % 5] = x;
    tile[place] = x;
    if (group % 4 == 3)
        return;
    if (group & 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        x += tile[place / 2];
    }
    history[m] += x;
    if (group & 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        x *= tile[0];
    }
    out[get_global_linear_id()] = x + history[(x >> 8) % 5];
})
TWIN_TEST(groups_take_different_barriers)
{
    compare_in_groups(0, 4);
    compare_in_groups(2, 0);
}

/* The specification leaves this undefined, but programs rely on it. */
TWIN(some_return_before_the_barriers, {
    int i = get_global_linear_id(), place = get_local_linear_id();
    if (i < m || i >= n)
        return;
    uint x = in[i];
    for (uint turn = 0; turn <= in[0] % 3; turn++) {
        tile[place] = x;
        out[i] += x;
        barrier(CLK_LOCAL_MEM_FENCE);
        x = x * 3 + tile[place];
    }
    out[i] ^= x;
})
TWIN_TEST(some_return_before_the_barriers)
{
    compare_in_groups(30, 0);
    compare_in_groups(141, 19);
    compare_in_groups(1000, 70);
}

TWIN(updates_local_memory_atomically, {
    size_t place = get_local_linear_id(), i = get_global_linear_id();
    for (size_t k = place; k < 70; k += get_local_size(0) * get_local_size(1))
        tile[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&tile[in[i] % n], in[i]);
    atomic_xor(&tile[8], in[i]);
    if (in[i] & 16) {
        atomic_add(&tile[9], in[i]);
        atomic_add(&tile[10 + place % 50], 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[place] + tile[8] + 3 * tile[9];
})
TWIN_TEST(updates_local_memory_atomically)
{
    compare_in_groups(1, 0);
    compare_in_groups(8, 0);
}

TWIN(first_of_a_short_row_stores_a_byte, {
    size_t i = get_global_id(0);
    tile[get_local_id(0)] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 1)
        ((global uchar *)out)[i] = (in[i] + tile[0]) >> 3;
})
TWIN_TEST(first_of_a_short_row_stores_a_byte)
{
    for (size_t group = 4; group <= 16; group *= 2)
        COMPARE(.size = {64}, .group = {group}, .words = 64);
}

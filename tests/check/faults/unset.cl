// Uses of uninitialized memory. Of the buffer `fresh`, the host has written the first half.

kernel void buffer_decides_branch(global int *a, global const int *fresh)
{
    int i = get_global_id(0);
    if (fresh[BAD ? i : i / 2] > 3)
        //! error: branch on an uninitialized value in kernel 'buffer_decides_branch'
        //> work-item 32, local id 0 in group 1, has it from argument 'fresh', a buffer of 256 bytes
        //> *+0x*: note: it was created here
        a[i] = 1;
}

kernel void buffer_decides_address(global int *a, global const int *b, global const int *fresh)
{
    int i = get_global_id(0);
    a[i] = b[fresh[BAD ? i : 0] & 63];
    //! error: address from an uninitialized value
}

kernel void adds_to_fresh_output(global int *fresh, global const int *b)
{
    int i = get_global_id(0);
    if (!BAD)
        fresh[i] = 0;
    fresh[i] += b[i];
    //! error: result from an uninitialized value
}

kernel void one_element_too_many(global float *a, global const float *fresh)
{
    float sum = 0;
    for (int k = 0; k < 32 + BAD; k++)
        sum += fresh[k];
    a[get_global_id(0)] = sqrt(sum);
    //! error: result from an uninitialized value
}

kernel void counts_in_fresh_bins(global int *fresh)
{
    atomic_inc(fresh + 32 * BAD + get_global_id(0) % 4);
    //! error: result from an uninitialized value
}

kernel void copy_stays_unset(global int *a, global int *fresh)
{
    if (get_global_id(0) == 0) {
        fresh[50] = fresh[BAD ? 40 : 4];
        a[0] = 2 * ((volatile global int *)fresh)[50];
        //! error: result from an uninitialized value
    }
}

kernel void coarse_allocation(global int *a, global int *coarse)
{
    int i = get_global_id(0);
    if (i >= BAD)
        coarse[i] = i;
    a[i] = coarse[i] + 1;
    //! error: result from an uninitialized value
    //> work-item 0, * has it from argument 'coarse', an allocation of 256 bytes
}

kernel void tile_has_no_halo(global int *a, global const int *b)
{
    local int tile[33];
    int l = get_local_id(0);
    tile[l] = b[get_global_id(0)];
    if (l == 0 && !BAD)
        tile[32] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = tile[l] + tile[l + 1];
    //! error: result from an uninitialized value
    //> * local id 31 in group ?, has it from 'tile', a local variable of 132 bytes
}

kernel void local_bins_are_not_cleared(global int *a, local int *scratch)
{
    int l = get_local_id(0);
    if (!BAD)
        scratch[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(scratch + l / 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = scratch[l];
    //! error: result from an uninitialized value
    //> * has it from argument 'scratch', local memory of 128 bytes
}

kernel void only_the_first_group_sets_it(global int *a)
{
    local int limit;
    if ((BAD ? get_global_id(0) : get_local_id(0)) == 0)
        limit = 3;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (limit > 2)
        //! error: branch on an uninitialized value
        //> work-item *, local id * in group 1, has it from 'limit', a local variable of 4 bytes
        a[get_global_id(0)] = 1;
}

kernel void async_copy_brings_it(global int *a, global const int *fresh, local int *scratch)
{
    event_t copied = async_work_group_copy(scratch, fresh + BAD, 32, 0);
    wait_group_events(1, &copied);
    a[get_global_id(0)] = -scratch[get_local_id(0)];
    //! error: result from an uninitialized value
    //> * local id 31 in group ?, has it from argument 'fresh', *
}

kernel void sum_is_not_cleared(global float *a, global const int *b, int n)
{
    float sum;
    if (!BAD)
        sum = 0;
    for (int k = 0; k < n; k++)
        sum += b[k];
    a[get_global_id(0)] = sum;
    //! error: result from an uninitialized value
    //> * has it from 'sum', a private variable of 4 bytes
}

kernel void one_path_leaves_it(global int *a, global const int *b)
{
    int i = get_global_id(0), choice;
    if (b[i] != 37 || !BAD)
        choice = b[i] % 3;
    switch (choice) {
        //! error: branch on an uninitialized value
        //> work-item 37, * has it from 'choice', *
    case 1:
        a[i] = 1;
    }
}

kernel void array_is_filled_in_part(global int *a, global const int *b, int n)
{
    int counts[8];
    for (int k = 0; k < n / 8 - BAD; k++)
        counts[k] = k;
    a[get_global_id(0)] = 3 * counts[b[get_global_id(0)] % 8];
    //! error: result from an uninitialized value
    //> * has it from 'counts', a private variable of 32 bytes
}

kernel void component_is_left_out(global float *a)
{
    float4 point;
    point.xyz = (float3)(1, 2, get_global_id(0));
    if (!BAD)
        point.w = 0;
    a[get_global_id(0)] = dot(point, point);
    //! error: result from an uninitialized value
    //> * has it from 'point', *
}

typedef struct {
    char kind;
    int low, high;
} range;

range make_range(int i)
{
    range made;
    made.kind = 1;
    made.low = i;
    if (!BAD)
        made.high = i + 2;
    return made;
}

kernel void member_is_left_out(global int *a)
{
    range own = make_range(get_global_id(0));
    if (own.low < own.high)
        //! error: branch on an uninitialized value
        a[own.low] = own.kind;
}

kernel void flag_is_never_cleared(global int *a, global const int *b)
{
    int i = get_global_id(0);
    bool found;
    if (!BAD)
        found = false;
    if (b[i] % 2)
        found = true;
    if (found)
        //! error: branch on an uninitialized value
        //> * has it from 'found', a private variable of 1 byte
        a[i] = 1;
}

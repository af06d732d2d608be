// Races on local memory. Which of the two places is found first depends on the width.

#define BARRIER_UNLESS_BAD                                                                                   \
    if (!BAD)                                                                                                \
    barrier(CLK_LOCAL_MEM_FENCE)

kernel void read_after_write(global int *a, local int *scratch)
{
    int i = get_local_id(0);
    scratch[i] = a[get_global_id(0)];
    //! *
    BARRIER_UNLESS_BAD;
    a[get_global_id(0)] = scratch[31 - i];
    //! *
    //> *error: race on local memory in kernel 'read_after_write'
    //> * at offset * of argument 'scratch', local memory of 128 bytes
    //> work-item *, reads *
    //> work-item *, writes *
}

kernel void write_after_read(global int *a, int n)
{
    local int tile[32];
    int i = get_local_id(0), sum = 0;
    for (int j = 0; j < n; j++) {
        tile[i] = i + j;
        //! *
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[(i + 1) % 32];
        //! *
        //> * of 'tile', a local variable of 128 bytes
        BARRIER_UNLESS_BAD;
    }
    a[get_global_id(0)] = sum;
}

kernel void two_writers(global int *a)
{
    local int chosen;
    int i = get_local_id(0);
    if (i == 2 || i == 3)
        chosen = BAD ? i : 7;
    //! error: race on local memory
    //! note: no barrier with CLK_LOCAL_MEM_FENCE parts it from this access
    //> * local id 2 in group ?, writes *
    //> * local id 3 in group ?, writes *
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = chosen;
}

kernel void last_reader_writes(global int *a, local int *scratch)
{
    int i = get_local_id(0);
    scratch[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    int shared = scratch[i / 2];
    //! *
    BARRIER_UNLESS_BAD;
    if (i == 5)
        scratch[2] = shared + 1;
    //! *
    //> * local id 4 in group ?, reads *
    //> * local id 5 in group ?, writes *
    //> * at offset 8 of argument 'scratch'*
    a[get_global_id(0)] = shared;
}

kernel void scan_in_place(global int *a, local int *scratch)
{
    int i = get_local_id(0);
    scratch[i] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int distance = 1; distance < 32; distance *= 2) {
        int sum = scratch[i];
        if (i >= distance)
            sum += scratch[i - distance];
        //! *
        BARRIER_UNLESS_BAD;
        scratch[i] = sum;
        //! *
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    a[get_global_id(0)] = scratch[i];
}

kernel void atomic_meets_plain_write(global int *a, local int *scratch)
{
    int i = get_local_id(0);
    scratch[i] = 0;
    //! *
    BARRIER_UNLESS_BAD;
    atomic_inc(&scratch[a[get_global_id(0)] * 5 % 32]);
    //! *
    //> work-item *, atomically writes *
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = scratch[i];
}

kernel void wrong_fence(global int *a, local int *scratch)
{
    int i = get_local_id(0);
    scratch[i] = i;
    //! note: no barrier with CLK_LOCAL_MEM_FENCE
    barrier(BAD ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = scratch[i ^ 1];
    //! error: race on local memory
}

kernel void byte_of_a_word(global int *a, local uchar *scratch)
{
    int i = get_local_id(0);
    scratch[i] = i;
    //! *
    if (i == 9)
        a[get_global_id(0)] = BAD ? ((local ushort *)scratch)[4] : scratch[9];
    //! *
    //> * local id 8 in group ?, writes *
    //> * at offset 8 of argument 'scratch'*
}

kernel void overlapping_vectors(global int *a)
{
    local int wide[32 * 4];
    int i = get_local_id(0);
    vstore4((int4)(i), 0, wide + 4 * i - (i == 20) * BAD);
    //! error: race on local memory
    //> * at offset 316 of 'wide'*
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = wide[i];
}

kernel void same_component(global int *a)
{
    local int4 points[32];
    int i = get_local_id(0);
    points[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 6)
        points[3].yz = 0;
    //! *
    a[get_global_id(0)] = BAD ? points[i].z : points[i].w;
    //! *
    //> * at offset 56 of 'points'*
}

kernel void swapped_arrays(global int *a, local int *scratch, int n)
{
    local int spare[32];
    local int *from = scratch, *to = spare;
    int i = get_local_id(0);
    from[i] = to[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 0; step < n; step++) {
        int next = from[(i + 1) % 32];
        //! *
        to[i] = next + 1;
        //! *
        BARRIER_UNLESS_BAD;
        local int *other = from;
        from = to;
        to = other;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = from[i];
}

kernel void copy_not_awaited(global int *a, global const int *b, local int *scratch)
{
    event_t copied = async_work_group_copy(scratch, b, 32, 0);
    //! *
    if (!BAD)
        wait_group_events(1, &copied);
    a[get_global_id(0)] = scratch[get_local_id(0)];
    //! *
    if (BAD)
        wait_group_events(1, &copied);
}

kernel void after_many_barriers(global int *a, local int *scratch)
{
    int i = get_local_id(0);
    for (int step = 0; step < 3000; step++) {
        if (step % 1023 == 0 || step == 2999)
            scratch[(i + step) % 32] = step;
        //! *
        if (step < 2999 || !BAD)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
    a[get_global_id(0)] = scratch[i];
    //! *
}

kernel void beyond_the_sub_group(global int *a, local int *scratch)
{
    int i = get_local_id(0);
    scratch[i] = i;
    //! *
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = scratch[i ^ (BAD ? get_sub_group_size() : 1)];
    //! *
}

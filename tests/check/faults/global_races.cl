// Races on global memory. Which of the two places is found first depends on the width and the threads.

kernel void histogram_without_atomics(global int *a, global const int *b)
{
    global int *bin = a + b[get_global_id(0)] % 8;
#if BAD
    *bin += 1;
    //! error: race on global memory in kernel 'histogram_without_atomics'
    //! note: *
    //> work-item *, writes at offset * of argument 'a', a buffer of 256 bytes
#else
    atomic_inc(bin);
#endif
}

kernel void stencil_in_place(global int *a, global int *b)
{
    int i = get_global_id(0);
    int next = a[(i + 1) % 64];
    //! *
    (BAD ? a : b)[i] = next;
    //! *
    //> *error: race on global memory*
}

kernel void stencil_through_two_arguments(global int *a, global const int *alias)
{
    int i = get_global_id(0);
    int other = alias[BAD ? i ^ 1 : i];
    //! *
    a[i] = other + 1;
    //! *
}

kernel void two_groups_write(global int *a)
{
    if (get_local_id(0) == 0)
        a[BAD ? 0 : get_group_id(0)] = 100 + get_group_id(0);
    //! error: race on global memory
    //! note: nothing orders it with this access in another group
    //> work-item 0, local id 0 in group 0, writes *
    //> work-item 32, local id 0 in group 1, writes *
}

kernel void two_neighbours_write(global int *a)
{
    int i = get_global_id(0);
    if (i == 2 || i == 3)
        a[9] = BAD ? i : 7;
    //! error: race on global memory
    //! note: no barrier with CLK_GLOBAL_MEM_FENCE parts it from this access
    //> work-item 2, *
    //> work-item 3, *
}

kernel void two_neighbours_count(global int *a)
{
    int i = get_global_id(0);
    if (i == 2 || i == 3)
        a[BAD ? 9 : i]++;
    //! error: race on global memory
}

kernel void barrier_for_the_wrong_memory(global int *a, global int *b)
{
    int i = get_global_id(0);
    a[i] = 2 * i;
    //! *
    barrier(BAD ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    b[i] = a[i ^ 31];
    //! *
    //> *note: no barrier with CLK_GLOBAL_MEM_FENCE parts it from this access
}

kernel void barrier_does_not_join_groups(global int *a, global int *b)
{
    int i = get_global_id(0);
    a[i] = 2 * i;
    //! *
    barrier(CLK_GLOBAL_MEM_FENCE);
    b[i] = a[i ^ (BAD ? 32 : 16)];
    //! *
    //> *note: nothing orders it with this access in another group
}

kernel void second_barrier_is_missing(global int *a, int n)
{
    int i = get_global_id(0);
    for (int step = 0; step < n; step++) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        int other = a[i ^ 8];
        //! *
        if (!BAD)
            barrier(CLK_GLOBAL_MEM_FENCE);
        a[i] = other + 1;
        //! *
    }
}

kernel void one_clears_what_all_add_to(global int *a)
{
    if (get_global_id(0) == 0)
        a[BAD ? 0 : 1] = 0;
    //! *
    atomic_add(a, 2);
    //! *
    //> work-item *, atomically writes *
}

kernel void first_reader_writes(global int *a, global int *b)
{
    int i = get_global_id(0);
    b[i] = i < 2 ? a[0] : 0;
    //! *
    if (i == 0)
        a[BAD ? 0 : 1] = 5;
    //! *
}

kernel void vectors_overlap(global int *a)
{
    int i = get_global_id(0);
    if (i < 8)
        vstore4((int4)i, 0, a + i * (BAD ? 3 : 4));
    //! error: race on global memory
}

kernel void bytes_overlap(global uchar *a)
{
    int i = get_global_id(0);
    a[BAD ? i / 2 : i + 1] = 100 + i;
    //! error: race on global memory
}

kernel void async_copy_of_what_others_write(global int *a, local int *scratch)
{
    a[get_global_id(0)] = 1;
    //! *
    barrier(CLK_GLOBAL_MEM_FENCE);
    event_t copied = async_work_group_copy(scratch, a + 32 * (BAD ? 0 : get_group_id(0)), 32, 0);
    //! *
    wait_group_events(1, &copied);
}

kernel void flag_without_order(global int *a, global atomic_int *b)
{
    memory_order release = BAD ? memory_order_relaxed : memory_order_release;
    memory_order acquire = BAD ? memory_order_relaxed : memory_order_acquire;
    if (get_global_id(0) == 0) {
        a[0] = 42;
        //! *
        atomic_store_explicit(b, 1, release, memory_scope_device);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) == 9 && atomic_load_explicit(b, acquire, memory_scope_device) == 1)
        a[9] = a[0];
    //! *
}

kernel void allocation_is_shared(global int *shared)
{
    shared[get_global_id(0) % (BAD ? 63 : 64)] = get_global_id(0);
    //! error: race on global memory
    //> * of argument 'shared', an allocation of 256 bytes
}

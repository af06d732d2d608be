// Write-only buffers, alignment, freed memory, and functions that all have to call.

kernel void adds_to_write_only(global int *output)
{
    int i = get_global_id(0);
    output[i] = (BAD ? output[i] : 0) + 1;
    //! error: read of write-only memory in kernel 'adds_to_write_only'
    //> work-item *, reads 4 bytes at offset * of argument 'output', a buffer of 256 bytes
}

kernel void counts_in_write_only(global int *output, global int *a)
{
    atomic_inc(BAD ? output : a);
    //! error: read of write-only memory
}

kernel void chooses_write_only(global int *a, global int4 *output, global int4 *b)
{
    int i = get_global_id(0);
    if (i < 16) {
        output[i].y = 1;
        a[i] = (i == 5 && BAD ? output : b)[i].x;
        //! error: read of write-only memory
        //> work-item 5, *
    }
}

kernel void word_at_odd_byte(global int *a, global const char *b)
{
    int i = get_global_id(0);
    a[i] = *(global const int *)(b + (BAD ? i : i & ~3));
    //! error: read that is not aligned to 4 bytes
    //> work-item *, reads 4 bytes at offset * of argument 'b', a buffer of 256 bytes
}

kernel void cast_in_place_of_vstore(global float *a)
{
    if (get_global_id(0) == 0)
#if BAD
        *(global float4 *)(a + 2) = 1;
        //! error: write that is not aligned to 16 bytes
        //> * writes 16 bytes at offset 8 of argument 'a', *
#else
        vstore4(1, 0, a + 2);
#endif
}

kernel void local_long_at_odd_word(global int *a, local int *scratch)
{
    if (get_local_id(0) == 0)
        *(local long *)(scratch + a[2 - BAD]) = 1;
    //! error: write that is not aligned to 8 bytes
}

kernel void pointer_into_allocation(global int *middle, global int *a)
{
    if (get_global_id(0) == 0)
        atomic_inc((global int *)((global char *)middle + a[4 - 2 * BAD]));
    //! error: atomic write that is not aligned to 4 bytes
    //> * at offset 130 of argument 'middle', *
}

kernel void reads_freed(global int *a, global const int *freed, global const int *shared)
{
    a[get_global_id(0)] = (BAD ? freed : shared)[1];
    //! error: read of freed memory
    //> * reads 4 bytes at offset 4 of argument 'freed', a freed allocation of 256 bytes
    //> *+0x*: note: it was freed here
}

kernel void writes_freed_usm(global int *freed_usm, global int *a)
{
    (BAD ? freed_usm : a)[get_global_id(0)] = 1;
    //! error: write to freed memory
}

kernel void follows_link_to_freed(global int *a, global int *global *links)
{
    a[get_global_id(0)] = *links[BAD ? 6 : 0];
    //! error: read of freed memory
    //> * of a freed allocation of 256 bytes at 0x*
}

kernel void reduces_in_a_branch(global int *a)
{
    int i = get_global_id(0);
    if (i < (BAD ? 35 : 32))
        a[i] = sub_group_reduce_add(i);
    //! error: sub-group function that only some work-items call
    //> work-item 32, local id 0 in group 1, calls it, as 3 of the sub-group's * do
}

kernel void returns_before_broadcast(global int *a, global const int *b)
{
    int i = get_global_id(0);
    if (b[i] == 5 && BAD)
        return;
    a[i] = sub_group_broadcast(i, 0);
    //! error: sub-group function that only some work-items call
}

kernel void votes_in_a_ragged_loop(global int *a)
{
    int i = get_global_id(0);
    for (int k = 0; k < (BAD ? i % 2 : i / 32) + 1; k++)
        a[i] += sub_group_any(k > i);
    //! error: sub-group function that only some work-items call
}

kernel void one_starts_the_copy(global const int *b, local int *scratch)
{
    event_t copied = 0;
    if (get_local_id(0) == 0 || !BAD)
        copied = async_work_group_copy(scratch, b, 32, 0);
    //! error: async copy that only some work-items call
    //> work-item *, is one of 32 that call it 1 time in all
    wait_group_events(1, &copied);
}

kernel void half_start_the_strided_copy(global const int *b, local int *scratch)
{
    event_t copied = 0;
    if (b[get_local_id(0)] < (BAD ? 16 : 32))
        copied = async_work_group_strided_copy(scratch, b, 32, 2, 0);
    //! error: async copy that only some work-items call
    //> * that call it 16 times in all
    wait_group_events(1, &copied);
}

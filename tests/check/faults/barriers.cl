// Barriers that only some work-items of a group reach.

kernel void in_branch(global int *a)
{
    if (get_local_id(0) < 32 - 22 * BAD)
        barrier(CLK_LOCAL_MEM_FENCE);
    //! error: barrier that only some work-items reach in kernel 'in_branch'
    //> * local id 0 in group ?, waits here, as 10 of the group's 32 do
    //> * local id 10 in group ?, has returned or gone past
    a[get_global_id(0)] = 1;
}

kernel void after_early_return(global int *a, local int *scratch, int n)
{
    int i = get_global_id(0);
    if (i >= n - 4 * BAD)
        return;
    scratch[get_local_id(0)] = a[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    //! error: barrier that only some work-items reach
    //> work-item 32, local id 0 in group 1, waits here, as 28 of the group's 32 do
    //> work-item 60, local id 28 in group 1, has returned or gone past
    a[i] = scratch[0];
}

kernel void in_uneven_loop(global int *a, local int *scratch, int n)
{
    int i = get_local_id(0);
    for (int j = i; j < n + BAD; j += 32) {
        scratch[i] = j;
        barrier(CLK_LOCAL_MEM_FENCE);
        //! error: barrier that only some work-items reach
        //> * local id 0 in group ?, waits here, as 1 of the group's 32 do
    }
    a[get_global_id(0)] = scratch[i];
}

kernel void one_in_each_branch(global int *a)
{
    int i = get_global_id(0);
    if (i < 32 + 8 * BAD) {
        a[i] = 1;
        barrier(CLK_GLOBAL_MEM_FENCE);
        //! error: barrier that only some work-items reach
        //> work-item 32, * waits here, as 8 of the group's 32 do
    } else {
        barrier(CLK_GLOBAL_MEM_FENCE);
        //! note: others are at this barrier
        //> work-item 40, local id 8 in group 1, waits here
        a[i] = 2;
    }
}

kernel void decided_by_data(global int *a, global const int *b)
{
    if (b[get_global_id(0)] != 64 - 14 * BAD)
        barrier(CLK_LOCAL_MEM_FENCE);
    //! error: barrier that only some work-items reach
    //> work-item 50, local id 18 in group 1, has returned or gone past
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = 1;
}

void synchronize(void)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    //! error: barrier that only some work-items reach
    //! note: others have come here through another call
}

kernel void through_two_calls(global int *a)
{
    int i = get_global_id(0);
    if (i % 32 < 32 - BAD) {
        synchronize();
        a[i] = 1;
    } else {
        a[i] = 2;
        synchronize();
    }
}

#if __OPENCL_C_VERSION__ >= 200
kernel void in_collective(global int *a)
{
    int i = get_global_id(0);
    if (i >= BAD)
        a[i] = work_group_reduce_add(i);
    //! error: barrier that only some work-items reach
    //> work-item 1, * waits here, as 31 of the group's 32 do
}
#endif

// Faults within builtins belong to the line that calls them.

kernel void vload_past_end(global int *a, global const int *b)
{
    int i = get_global_id(0);
    if (i < 16)
        a[i] = vload4(i, b + BAD).w;
    //! error: read out of bounds
    //> work-item 15, * reads 16 bytes at offset 244 of argument 'b'*
}

kernel void vstore3_past_end(global int *a)
{
    int i = get_global_id(0);
    if (i < 21 + BAD)
        vstore3((int3)(i), i, a);
    //! error: write out of bounds
    //> work-item 21, * at offset 256 of argument 'a'*
}

kernel void vstore_half_past_end(global half *a)
{
    int i = get_global_id(0);
    vstore_half(1.5f, 2 * i + 1 + BAD, a);
    //! error: write out of bounds
    //> work-item 63, * writes 2 bytes at offset 256 of argument 'a'*
}

kernel void vstore_to_private_array(global int *a)
{
    int small[4 - BAD];
    vstore4((int4)(get_global_id(0)), 0, small);
    //! error: write out of bounds
    //> * writes 16 bytes at offset 0 of 'small', a private variable of 12 bytes
    a[get_global_id(0)] = small[2];
}

kernel void second_result(global float *a, global float *b)
{
    int i = get_global_id(0);
    a[i] = modf(i * 0.3f, &b[i + BAD]);
    //! error: write out of bounds
    //> work-item 63, * at offset 256 of argument 'b'*
}

kernel void global_atomic(global int *a)
{
    atomic_inc(&a[get_global_id(0) + BAD]);
    //! error: atomic write out of bounds
    //> work-item 63, * writes 4 bytes at offset 256 of argument 'a'*
}

kernel void local_atomic(global int *a, local int *scratch)
{
    a[get_global_id(0)] = atomic_cmpxchg(&scratch[(int)get_local_id(0) - BAD], 0, 1);
    //! error: atomic write out of bounds
    //> * local id 0 * at offset -4 of argument 'scratch'*
}

kernel void atomic_on_read_only_buffer(global int *a, global int *input)
{
    atomic_add(BAD ? input : a, 1);
    //! error: atomic write to read-only memory
    //> * at offset 0 of argument 'input'*
}

kernel void async_copy_overflows_local(global int *a, global const int *b, local int *scratch)
{
    event_t copied = async_work_group_copy(scratch, b, 32 + BAD, 0);
    //! error: write out of bounds
    //> * writes 132 bytes at offset 0 of argument 'scratch', local memory of 128 bytes
    wait_group_events(1, &copied);
    a[get_global_id(0)] = scratch[get_local_id(0)];
}

kernel void async_copy_leaves_buffer(global int *a, local int *scratch)
{
    scratch[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t copied = async_work_group_strided_copy(a + get_group_id(0) + BAD, scratch, 32, 2, 0);
    //! error: write out of bounds
    //> * in group 1, writes 4 bytes at offset 256 of argument 'a'*
    wait_group_events(1, &copied);
}

kernel void row_of_a_copy_overflows_local(global int *a, global const int *b, local int *scratch)
{
    event_t copied = async_work_group_copy_2D2D(scratch, BAD, b, 0, sizeof(int), 8, 4, 16, 8, 0);
    //! error: write out of bounds
    //> * writes 32 bytes at offset 100 of argument 'scratch', local memory of 128 bytes
    wait_group_events(1, &copied);
    a[get_global_id(0)] = scratch[1];
}

kernel void image_row(write_only image2d_t picture)
{
    int i = get_global_id(0);
    write_imagef(picture, (int2)(i % 16, i / 16 + (i == 63) * BAD), 1.0f);
    //! error: image write out of range
    //> work-item 63, * writes texel (15, 4) of argument 'picture', an image of 16 x 4 texels
}

kernel void image_slice(write_only image3d_t volume)
{
    int i = get_global_id(0);
    write_imagef(volume, (int4)(i % 4, i / 4 % 2, i / 8 + (i == 56) * BAD, 99), 1.0f);
    //! error: image write out of range
    //> work-item 56, * writes texel (0, 0, 8) of argument 'volume', an image of 4 x 2 x 8 texels
}

kernel void image_layer(write_only image1d_array_t layers)
{
    int i = get_global_id(0);
    write_imagef(layers, (int2)(i % 16 - (i == 48) * BAD, i / 16), 1.0f);
    //! error: image write out of range
    //> work-item 48, * writes texel (-1, 3) of argument 'layers', an image of 16 x 4 texels
}

// Sums each work-group's elements: within each sub-group, and then the first one over their sums.
__kernel void sub_group_reduce(__global const float *in, __global float *sums, __local float *partial, int n)
{
    int i = get_global_id(0);
    float sum = sub_group_reduce_add(i < n ? in[i] : 0.0f);
    if (get_sub_group_local_id() == 0)
        partial[get_sub_group_id()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_sub_group_id() == 0) {
        sum = 0.0f;
        for (uint k = get_sub_group_local_id(); k < get_num_sub_groups(); k += get_sub_group_size())
            sum += partial[k];
        sum = sub_group_reduce_add(sum);
        if (get_sub_group_local_id() == 0)
            sums[get_group_id(0)] = sum;
    }
}

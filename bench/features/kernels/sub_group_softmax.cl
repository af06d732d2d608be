// Softmax of short rows. The sub-groups of a work-group share its rows, whatever their size.
__kernel void sub_group_softmax(__global const float *in, __global float *out, int rows, int columns,
                                int rows_per_group)
{
    int lane = get_sub_group_local_id();
    int lanes = get_sub_group_size();
    int first = get_group_id(0) * rows_per_group;
    int end = min(first + rows_per_group, rows);
    for (int row = first + get_sub_group_id(); row < end; row += get_num_sub_groups()) {
        __global const float *x = in + row * columns;
        __global float *y = out + row * columns;

        float most = -INFINITY;
        for (int k = lane; k < columns; k += lanes)
            most = fmax(most, x[k]);
        most = sub_group_reduce_max(most);

        float sum = 0.0f;
        for (int k = lane; k < columns; k += lanes)
            sum += y[k] = exp(x[k] - most);
        float scale = 1.0f / sub_group_reduce_add(sum);

        for (int k = lane; k < columns; k += lanes)
            y[k] *= scale;
    }
}

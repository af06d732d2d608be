// y = A * x in compressed sparse row form. A work-group shares one row and adds up in local memory.
#define GROUP 64

__kernel void spmv_group(__global const int *offsets, __global const int *indices, __global const float *entries,
                         __global const float *x, __global float *y, int rows) {
    __local float partial[GROUP];
    int row = get_group_id(0);
    int lane = get_local_id(0);
    if (row >= rows) return;

    int end = offsets[row + 1];
    float sum = 0.0f;
    for (int j = offsets[row] + lane; j < end; j += GROUP) sum += entries[j] * x[indices[j]];
    partial[lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int step = GROUP / 2; step > 0; step /= 2) {
        if (lane < step) partial[lane] += partial[lane + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0) y[row] = partial[0];
}

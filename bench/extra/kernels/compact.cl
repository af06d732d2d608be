// Lists the indices of the values above a threshold, in any order.
__kernel void compact(__global const float *values, __global int *kept, __global int *count, float threshold,
                      int n) {
    int i = get_global_id(0);
    if (i < n && values[i] > threshold) {
        int slot = atomic_inc(count);
        kept[slot] = i;
    }
}

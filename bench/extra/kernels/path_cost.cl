// Cheapest path down a grid, several rows a launch. Groups overlap by `steps` columns on each side,
// and the columns that a group can still compute shrink by one a row.
__kernel void path_cost(__global const int *weight, __global const int *cost_in, __global int *cost_out,
                        __local int *above, int cols, int first_row, int steps) {
    int tx = get_local_id(0);
    int size = get_local_size(0);
    int x = (int)get_group_id(0) * (size - 2 * steps) - steps + tx;
    bool inside = x >= 0 && x < cols;
    int left = x > 0 ? tx - 1 : tx;
    int right = x < cols - 1 ? tx + 1 : tx;

    int cost = 0;
    if (inside) above[tx] = cost_in[x];
    barrier(CLK_LOCAL_MEM_FENCE);

    bool live = false;
    for (int i = 0; i < steps; i++) {
        live = inside && tx > i && tx < size - 1 - i;
        if (live) cost = min(min(above[left], above[right]), above[tx]) + weight[(first_row + i) * cols + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (live) above[tx] = cost;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (live) cost_out[x] = cost;
}

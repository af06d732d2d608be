// A dot product's partial sum for each group: a grid-stride loop over float4, then a tree.
__kernel void dot_product(__global const float4 *a, __global const float4 *b, __global float *partial,
                          __local float *sums, uint n) {
    uint lid = get_local_id(0);
    float4 sum = (float4)(0.0f);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
    sums[lid] = sum.x + sum.y + sum.z + sum.w;

    for (uint active = get_local_size(0) >> 1; active > 0; active >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < active) sums[lid] += sums[lid + active];
    }
    if (lid == 0) partial[get_group_id(0)] = sums[0];
}

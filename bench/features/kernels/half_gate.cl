// The gated activation of a transformer's feed-forward block, added to its residual, all in half.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

__kernel void half_gate(__global const half *gate, __global const half *value, __global const half *residual,
                        __global half *out, int count) {
    int i = get_global_id(0);
    if (i >= count) return;

    half g = gate[i];
    out[i] = g / (1 + exp(-g)) * value[i] + residual[i];
}

// A dense layer that keeps its sums in half, as inference engines for mobile GPUs do.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

__kernel void half_gemm(__global const half *in, __global const half *weights, __global half *out,
                        int rows, int columns, int depth) {
    int column = get_global_id(0);
    int row = get_global_id(1);
    if (column >= columns || row >= rows) return;

    half sum = 0;
    for (int k = 0; k < depth; k++)
        sum += in[row * depth + k] * weights[k * columns + column];
    out[row * columns + column] = fmax(sum, (half)0);
}

// y = alpha * transpose(A) * x + beta * y for a row-major A: each work-item walks down a column.
__kernel void gemv_transposed(__global const float *a, __global const float *x, __global float *y, float alpha,
                              float beta, uint rows, uint cols) {
    size_t col = get_global_id(0);
    if (col < cols) {
        float sum = 0.0f;
        for (size_t row = 0; row < rows; row++) sum += a[row * cols + col] * x[row];
        y[col] = alpha * sum + beta * y[col];
    }
}

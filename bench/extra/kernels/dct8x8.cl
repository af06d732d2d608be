// Two-dimensional DCT of each 8x8 block, one work-item a block: the rows, then the columns.
void dct8(float *v, int stride, __constant float *basis) {
    float result[8];
    for (int k = 0; k < 8; k++) {
        float sum = 0.0f;
        for (int i = 0; i < 8; i++) sum += basis[k * 8 + i] * v[i * stride];
        result[k] = sum;
    }
    for (int k = 0; k < 8; k++) v[k * stride] = result[k];
}

__kernel void dct8x8(__global const float *in, __global float *out, __constant float *basis, int width,
                     int height) {
    int left = get_global_id(0) * 8;
    int top = get_global_id(1) * 8;
    if (left >= width || top >= height) return;

    float block[64];
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++) block[y * 8 + x] = in[(top + y) * width + left + x];
    for (int y = 0; y < 8; y++) dct8(block + y * 8, 1, basis);
    for (int x = 0; x < 8; x++) dct8(block + x, 8, basis);
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++) out[(top + y) * width + left + x] = block[y * 8 + x];
}

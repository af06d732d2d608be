// A convolution layer with zero padding, bias and ReLU. Maps are stored as [channel][y][x].
__kernel void conv_layer(__global const float *in, __global const float *weights, __global const float *bias,
                         __global float *out, int width, int height, int channels, int filters, int size) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    int filter = get_global_id(2);
    if (x >= width || y >= height || filter >= filters) return;

    int pad = size / 2;
    float sum = bias[filter];
    for (int c = 0; c < channels; c++)
        for (int ky = 0; ky < size; ky++)
            for (int kx = 0; kx < size; kx++) {
                int ix = x + kx - pad;
                int iy = y + ky - pad;
                if (ix >= 0 && ix < width && iy >= 0 && iy < height)
                    sum += in[(c * height + iy) * width + ix] *
                           weights[((filter * channels + c) * size + ky) * size + kx];
            }
    out[(filter * height + y) * width + x] = fmax(sum, 0.0f);
}

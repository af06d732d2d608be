// Sobel edge strength of each channel of a packed RGB picture; the border is black.
__kernel void sobel(__global const uchar *in, __global uchar *out, uint width, uint height) {
    uint id = get_global_id(0);
    if (id >= width * height) return;
    uint x = id % width;
    uint y = id / width;
    uint pitch = width * 3;

    for (uint c = 0; c < 3; c++) {
        uint at = id * 3 + c;
        uchar edge = 0;
        if (x > 0 && y > 0 && x < width - 1 && y < height - 1) {
            int nw = in[at - pitch - 3], n = in[at - pitch], ne = in[at - pitch + 3];
            int w = in[at - 3], e = in[at + 3];
            int sw = in[at + pitch - 3], s = in[at + pitch], se = in[at + pitch + 3];
            int gx = ne + 2 * e + se - nw - 2 * w - sw;
            int gy = sw + 2 * s + se - nw - 2 * n - ne;
            edge = convert_uchar_sat(0.25f * sqrt((float)(gx * gx + gy * gy)));
        }
        out[at] = edge;
    }
}

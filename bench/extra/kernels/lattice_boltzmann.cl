// One D2Q9 step on a periodic grid: pull from the neighbours, then bounce back or relax.
typedef struct {
    float f[9];
} Cell;

__constant int EX[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant int EY[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant int OPPOSITE[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
__constant float WEIGHT[9] = {4.0f / 9,  1.0f / 9,  1.0f / 9,  1.0f / 9, 1.0f / 9,
                              1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36};

__kernel void lattice_boltzmann(__global const Cell *cells, __global Cell *next, __global const int *solid,
                                int width, int height, float omega) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height) return;

    Cell in, out;
    for (int q = 0; q < 9; q++) {
        int from_x = (x - EX[q] + width) % width;
        int from_y = (y - EY[q] + height) % height;
        in.f[q] = cells[from_y * width + from_x].f[q];
    }

    if (solid[y * width + x]) {
        for (int q = 0; q < 9; q++) out.f[q] = in.f[OPPOSITE[q]];
    } else {
        float density = 0.0f, ux = 0.0f, uy = 0.0f;
        for (int q = 0; q < 9; q++) {
            density += in.f[q];
            ux += EX[q] * in.f[q];
            uy += EY[q] * in.f[q];
        }
        ux /= density;
        uy /= density;
        for (int q = 0; q < 9; q++) {
            float eu = EX[q] * ux + EY[q] * uy;
            float rest = WEIGHT[q] * density * (1.0f + 3.0f * eu + 4.5f * eu * eu - 1.5f * (ux * ux + uy * uy));
            out.f[q] = in.f[q] + omega * (rest - in.f[q]);
        }
    }
    next[y * width + x] = out;
}

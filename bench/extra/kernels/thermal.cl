// One explicit step of heat flow in a chip. Each group stages its tile and a one-cell halo.
#define TILE 16

__kernel void thermal_step(__global const float *temp, __global const float *power, __global float *next,
                           int width, int height, float conduction, float cooling, float ambient) {
    __local float tile[TILE + 2][TILE + 2];
    int tx = get_local_id(0) + 1;
    int ty = get_local_id(1) + 1;
    int x = get_global_id(0);
    int y = get_global_id(1);
    int cx = min(x, width - 1);
    int cy = min(y, height - 1);

    tile[ty][tx] = temp[cy * width + cx];
    if (tx == 1) tile[ty][0] = temp[cy * width + max(cx - 1, 0)];
    if (tx == TILE) tile[ty][TILE + 1] = temp[cy * width + min(cx + 1, width - 1)];
    if (ty == 1) tile[0][tx] = temp[max(cy - 1, 0) * width + cx];
    if (ty == TILE) tile[TILE + 1][tx] = temp[min(cy + 1, height - 1) * width + cx];
    barrier(CLK_LOCAL_MEM_FENCE);

    if (x < width && y < height) {
        float t = tile[ty][tx];
        float flow = tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx] - 4.0f * t;
        next[y * width + x] = t + power[y * width + x] + conduction * flow + cooling * (ambient - t);
    }
}

// C (m x n) = A (m x k) * B (k x n). A group of 16x16 makes a 64x64 tile of C, 4x4 values a work-item.
#define THREADS 16
#define WORK 4
#define TILE (THREADS * WORK)
#define DEPTH 16

__kernel __attribute__((reqd_work_group_size(THREADS, THREADS, 1)))
void sgemm_blocked(__global const float *a, __global const float *b, __global float *c, int m, int n, int k) {
    __local float a_tile[TILE][DEPTH];
    __local float b_tile[DEPTH][TILE];
    const int tx = get_local_id(0);
    const int ty = get_local_id(1);
    const int col = get_group_id(0) * TILE + tx;
    const int row = get_group_id(1) * TILE + ty;

    float acc[WORK][WORK];
    for (int i = 0; i < WORK; i++)
        for (int j = 0; j < WORK; j++) acc[i][j] = 0.0f;

    for (int base = 0; base < k; base += DEPTH) {
        for (int w = 0; w < WORK; w++) {
            int shift = w * THREADS;
            a_tile[ty + shift][tx] = (row + shift < m && base + tx < k) ? a[(row + shift) * k + base + tx] : 0.0f;
            b_tile[ty][tx + shift] = (base + ty < k && col + shift < n) ? b[(base + ty) * n + col + shift] : 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int d = 0; d < DEPTH; d++) {
            float b_reg[WORK];
            for (int j = 0; j < WORK; j++) b_reg[j] = b_tile[d][tx + j * THREADS];
            for (int i = 0; i < WORK; i++) {
                float a_reg = a_tile[ty + i * THREADS][d];
                for (int j = 0; j < WORK; j++) acc[i][j] += a_reg * b_reg[j];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int i = 0; i < WORK; i++)
        for (int j = 0; j < WORK; j++)
            if (row + i * THREADS < m && col + j * THREADS < n)
                c[(row + i * THREADS) * n + col + j * THREADS] = acc[i][j];
}

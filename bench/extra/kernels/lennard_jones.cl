// Lennard-Jones force on each atom. The list is stored neighbour-major, so that its reads coalesce.
__kernel void lennard_jones(__global const float4 *position, __global const int *neighbours,
                            __global float4 *force, int atoms, int neighbour_count, float cutoff_squared) {
    int i = get_global_id(0);
    if (i >= atoms) return;

    float4 p = position[i];
    float4 f = (float4)(0.0f);
    for (int j = 0; j < neighbour_count; j++) {
        float4 q = position[neighbours[j * atoms + i]];
        float dx = p.x - q.x;
        float dy = p.y - q.y;
        float dz = p.z - q.z;
        float r2 = dx * dx + dy * dy + dz * dz;
        if (r2 < cutoff_squared) {
            float inv2 = 1.0f / r2;
            float inv6 = inv2 * inv2 * inv2;
            float scale = inv2 * inv6 * (48.0f * inv6 - 24.0f);
            f.x += dx * scale;
            f.y += dy * scale;
            f.z += dz * scale;
        }
    }
    force[i] = f;
}

// Shortens every path that is better off going through node k, and notes k for route recovery.
// Row k and column k do not change in step k, so the update can be in place.
__kernel void floyd_warshall_step(__global uint *distance, __global uint *via, uint nodes, uint k) {
    uint to = get_global_id(0);
    uint from = get_global_id(1);
    if (to >= nodes || from >= nodes) return;

    uint detour = distance[from * nodes + k] + distance[k * nodes + to];
    if (detour < distance[from * nodes + to]) {
        distance[from * nodes + to] = detour;
        via[from * nodes + to] = k;
    }
}

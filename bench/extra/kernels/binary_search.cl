// The position of each query among sorted, distinct keys, or -1.
__kernel void binary_search(__global const uint *keys, __global const uint *queries, __global int *positions,
                            int key_count, int query_count) {
    int id = get_global_id(0);
    if (id >= query_count) return;

    uint query = queries[id];
    int low = 0, high = key_count - 1, found = -1;
    while (low <= high) {
        int middle = low + (high - low) / 2;
        uint key = keys[middle];
        if (key == query) {
            found = middle;
            break;
        }
        if (key < query)
            low = middle + 1;
        else
            high = middle - 1;
    }
    positions[id] = found;
}

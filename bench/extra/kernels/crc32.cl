// CRC-32 of each packet, a word at a time through four tables of 256 entries.
__kernel void crc32(__global const uint *data, __global uint *checksums, __constant uint *table,
                    uint packets, uint words) {
    uint id = get_global_id(0);
    if (id >= packets) return;

    __global const uint *packet = data + id * words;
    uint crc = 0xFFFFFFFFu;
    for (uint i = 0; i < words; i++) {
        crc ^= packet[i];
        crc = table[768 + (crc & 0xFF)] ^ table[512 + ((crc >> 8) & 0xFF)] ^
              table[256 + ((crc >> 16) & 0xFF)] ^ table[crc >> 24];
    }
    checksums[id] = ~crc;
}

// CRC-32 of many packets from __constant tables.
#include "workload.h"

enum {
    TABLES = 4,
    TABLE_SIZE = 256,
    SAMPLES = 512
};
static const uint32_t POLYNOMIAL = 0xEDB88320;

static int packets, words;
static uint32_t *data, *checksums;

static uint32_t shift_out(uint32_t crc, int bits)
{
    for (int bit = 0; bit < bits; bit++)
        crc = (crc >> 1) ^ (crc & 1 ? POLYNOMIAL : 0);
    return crc;
}

static void setup(Job *job)
{
    packets = job_size(job, 20000, 300);
    words = job_size(job, 375, 19);
    data = job_buffer(job, ROLE_INPUT, packets * words, sizeof *data);
    checksums = job_buffer(job, ROLE_OUTPUT, packets, sizeof *checksums);
    uint32_t *table = job_buffer(job, ROLE_INPUT, TABLES * TABLE_SIZE, sizeof *table);
    rng_fill_bytes(data, (size_t)packets * (size_t)words * sizeof *data);
    for (int i = 0; i < TABLES * TABLE_SIZE; i++)
        table[i] = shift_out((uint32_t)(i % TABLE_SIZE), 8 * (i / TABLE_SIZE + 1));
    JOB_LAUNCH(job, "crc32", grid_1d(packets, 64), arg_mem(data), arg_mem(checksums), arg_mem(table),
               arg_int(packets), arg_int(words));
}

static void verify(const Job *job, Check *check)
{
    const uint32_t *got = job_result(job, checksums);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int packet = check_sample_index(sample, packets);
        uint32_t crc = UINT32_MAX;
        for (int i = 0; i < words; i++)
            crc = shift_out(crc ^ data[packet * words + i], 32);
        check_exact(check, packet, got[packet], ~crc);
    }
}

const Workload workload_crc32 = {.name = "crc32", .setup = setup, .verify = verify};

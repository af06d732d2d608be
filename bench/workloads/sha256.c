// Integer hashing with private arrays.
#include "workload.h"

enum {
    BLOCKS = 2,
    BLOCK_WORDS = 16,
    STATE_WORDS = 8,
    ROUNDS = 64,
    SAMPLES = 4096
};

static int n;
static uint32_t *messages, *digests, *initial_state, *round_constants;

static int next_prime(int after)
{
    for (int candidate = after + 1;; candidate++) {
        int divisor = 2;
        while (candidate % divisor != 0)
            divisor++;
        if (divisor == candidate)
            return candidate;
    }
}

static uint32_t fraction_bits(double value)
{
    return (uint32_t)((value - floor(value)) * 0x1p32);
}

static void setup(Job *job)
{
    n = job_size(job, 100000, 100);
    messages = job_buffer(job, ROLE_INPUT, n, BLOCKS * BLOCK_WORDS * sizeof *messages);
    digests = job_buffer(job, ROLE_OUTPUT, n, STATE_WORDS * sizeof *digests);
    initial_state = job_buffer(job, ROLE_INPUT, STATE_WORDS, sizeof *initial_state);
    round_constants = job_buffer(job, ROLE_INPUT, ROUNDS, sizeof *round_constants);
    rng_fill_bytes(messages, (size_t)n * BLOCKS * BLOCK_WORDS * sizeof *messages);
    for (int i = 0, prime = 2; i < ROUNDS; i++, prime = next_prime(prime)) {
        if (i < STATE_WORDS)
            initial_state[i] = fraction_bits(sqrt(prime));
        round_constants[i] = fraction_bits(cbrt(prime));
    }
    JOB_LAUNCH(job, "sha256", grid_1d(n, 64), arg_mem(messages), arg_mem(digests), arg_mem(initial_state),
               arg_mem(round_constants), arg_int(BLOCKS), arg_int(n));
}

static uint32_t rotr(uint32_t x, int bits)
{
    return x >> bits | x << (32 - bits);
}

static void compress(uint32_t *state, const uint32_t *block)
{
    uint32_t w[ROUNDS], v[STATE_WORDS];
    memcpy(w, block, BLOCK_WORDS * sizeof *w);
    for (int t = BLOCK_WORDS; t < ROUNDS; t++) {
        uint32_t p = w[t - 15], q = w[t - 2];
        w[t] = w[t - 16] + (rotr(p, 7) ^ rotr(p, 18) ^ p >> 3) + w[t - 7] +
               (rotr(q, 17) ^ rotr(q, 19) ^ q >> 10);
    }
    memcpy(v, state, sizeof v);
    for (int t = 0; t < ROUNDS; t++) {
        uint32_t choice = (v[4] & v[5]) | (~v[4] & v[6]);
        uint32_t majority = (v[0] & v[1]) | (v[2] & (v[0] | v[1]));
        uint32_t t1 =
            v[7] + (rotr(v[4], 6) ^ rotr(v[4], 11) ^ rotr(v[4], 25)) + choice + round_constants[t] + w[t];
        uint32_t t2 = (rotr(v[0], 2) ^ rotr(v[0], 13) ^ rotr(v[0], 22)) + majority;
        memmove(v + 1, v, sizeof v - sizeof *v);
        v[4] += t1;
        v[0] = t1 + t2;
    }
    for (int j = 0; j < STATE_WORDS; j++)
        state[j] += v[j];
}

static void verify(const Job *job, Check *check)
{
    const uint32_t *got = job_result(job, digests);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int i = check_sample_index(sample, n);
        uint32_t want[STATE_WORDS];
        memcpy(want, initial_state, sizeof want);
        for (int b = 0; b < BLOCKS; b++)
            compress(want, messages + (i * BLOCKS + b) * BLOCK_WORDS);
        for (int j = 0; j < STATE_WORDS; j++)
            check_exact(check, i, got[i * STATE_WORDS + j], want[j]);
    }
}

const Workload workload_sha256 = {.name = "sha256", .setup = setup, .verify = verify};

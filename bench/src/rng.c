#include "rng.h"

#include <string.h>

static uint64_t state;

void rng_reset(void)
{
    state = 0x1234ABCD5678EF01u;
}

// The high half of a 64-bit linear congruential generator.
uint32_t rng_bits(void)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 32);
}

int rng_below(int bound)
{
    return (int)(((uint64_t)rng_bits() * (uint64_t)bound) >> 32);
}

float rng_float(float low, float high)
{
    return low + (high - low) * ((float)(rng_bits() >> 8) * 0x1p-24f);
}

void rng_fill_floats(float *values, int count, float low, float high)
{
    for (int i = 0; i < count; i++)
        values[i] = rng_float(low, high);
}

void rng_fill_bytes(void *memory, size_t bytes)
{
    unsigned char *out = memory;
    size_t done = 0;
    for (; done + sizeof(uint32_t) <= bytes; done += sizeof(uint32_t)) {
        uint32_t word = rng_bits();
        memcpy(out + done, &word, sizeof word);
    }
    for (; done < bytes; done++)
        out[done] = (unsigned char)rng_bits();
}

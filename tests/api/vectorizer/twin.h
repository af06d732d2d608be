/*
 * Twins: one text that is both a kernel and, compiled as C, its own reference.
 *
 *     TWIN(adds_n, { out[get_global_id(0)] = in[get_global_id(0)] + n; })
 *     TWIN_TEST(adds_n)
 *     {
 *         COMPARE(.size = {77}, .words = 77, .n = 5);
 *     }
 *
 * The test runs at each width. The host runs one work-item at a time, each up to its next barrier.
 */
#pragma once

#include "harness.h"

#include <stdint.h>

enum {
    WIDTH_COUNT = 4,
    /* The size of a twin's local memory. */
    TILE_WORDS = 1024,
};

/* For programs built from now on: quick code and several plans in turn for 0, and then 1, 4 and 32. */
void use_width(int choice);
/* The same sequence in every test. */
uint32_t next_random(void);
void *random_bytes(size_t size);
/* A copy of the data that starts, or else ends, at a page that cannot be touched. */
cl_mem make_fenced_buffer(size_t size, const void *data, bool at_start);

struct run {
    size_t size[3]; /* as many dimensions as are not 0 */
    size_t group[3];
    size_t offset[3];
    size_t words; /* in each buffer, at first random */
    bool overlap; /* `in` is a sub-buffer that covers `out` */
    int n, m;
};

#define COMPARE(...) compare_twins(&(struct run){__VA_ARGS__})
void compare_twins(const struct run *run);

typedef void (*host_twin)(uint32_t *out, const uint32_t *in, uint32_t *tile, int n, int m);
void test_twins(const char *body, host_twin on_host, void (*runs)(void));

#define TWIN(name, ...)                                                                                      \
    static const char name##_body[] = #__VA_ARGS__;                                                          \
    static void name##_on_host(uint32_t *out, const uint32_t *in, uint32_t *tile, int n, int m)              \
    {                                                                                                        \
        (void)in, (void)tile, (void)n, (void)m;                                                              \
        __VA_ARGS__                                                                                          \
    }

#define TWIN_TEST(name)                                                                                      \
    static void name##_runs(void);                                                                           \
    TEST_LOOP(name, WIDTH_COUNT)                                                                             \
    {                                                                                                        \
        use_width(iteration);                                                                                \
        test_twins(name##_body, name##_on_host, name##_runs);                                                \
    }                                                                                                        \
    static void name##_runs(void)

/* As much of OpenCL C as the twins use. */

#define global
#define local
#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define clamp(x, low, high) min(max(x, low), high)
#define as_float8(words) ((float8)(words))
#define as_float16(words) ((float16)(words))
/* These do not return the old value. */
#define atomic_add(pointer, value) (*(pointer) += (value))
#define atomic_and(pointer, value) (*(pointer) &= (value))
#define atomic_or(pointer, value) (*(pointer) |= (value))
#define atomic_xor(pointer, value) (*(pointer) ^= (value))
#define atomic_min(pointer, value) (*(pointer) = min(*(pointer), value))
#define atomic_max(pointer, value) (*(pointer) = max(*(pointer), value))

typedef uint8_t uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef uchar uchar4 __attribute__((vector_size(4)));
typedef uint uint4 __attribute__((vector_size(16)));
typedef uint uint8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef uint uint16 __attribute__((vector_size(64), aligned(4), may_alias));
typedef float float8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef float float16 __attribute__((vector_size(64), aligned(4), may_alias));

size_t get_global_id(uint dimension);
size_t get_global_size(uint dimension);
size_t get_global_offset(uint dimension);
size_t get_global_linear_id(void);
size_t get_local_id(uint dimension);
size_t get_local_size(uint dimension);
size_t get_local_linear_id(void);
size_t get_group_id(uint dimension);
size_t get_num_groups(uint dimension);
void barrier(int flags);

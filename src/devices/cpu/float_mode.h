/* Kernels round to nearest and trap on nothing, whatever mode the thread that runs them was in. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __x86_64__
enum {
    JET_FLOAT_DEFAULT = 0x1f80,
    JET_FLOAT_FLUSH = 0x8040,
    JET_FLOAT_FLAGS = 0x3f,
};

static inline uint64_t jet_float_mode(void)
{
    return __builtin_ia32_stmxcsr();
}

static inline void jet_set_float_mode(uint64_t mode)
{
    __builtin_ia32_ldmxcsr((unsigned)mode);
}
#else
enum {
    JET_FLOAT_DEFAULT = 0,
    JET_FLOAT_FLUSH = 1 << 24,
    JET_FLOAT_FLAGS = 0,
};

static inline uint64_t jet_float_mode(void)
{
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void jet_set_float_mode(uint64_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}
#endif

/* Returns what to pass to jet_leave_float_mode. Setting the mode is slow, so it is done only if needed. */
static inline uint64_t jet_enter_float_mode(bool flush_denormals)
{
    uint64_t previous = jet_float_mode();
    uint64_t wanted = JET_FLOAT_DEFAULT | (flush_denormals ? JET_FLOAT_FLUSH : 0);
    if ((previous & ~(uint64_t)JET_FLOAT_FLAGS) != wanted)
        jet_set_float_mode(wanted);
    return previous;
}

static inline void jet_leave_float_mode(uint64_t previous)
{
    if (jet_float_mode() != previous)
        jet_set_float_mode(previous);
}

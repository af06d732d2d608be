/* What the CPU is, and which of its features the system lets programs use. */
#pragma once

#include "support/bytes.h"

#include <stdint.h>

/* Appends all that machine code for this CPU depends on. */
void jet_append_cpu_identity(struct jet_bytes *identity);

/* The bytes in a vector register. */
unsigned jet_cpu_register_size(void);

/*
 * The application may see fewer features than the compiler process does: under Valgrind or QEMU, or with
 * glibc.cpu.hwcaps. So each order says which of these it lacks. As X(the C library's name, LLVM's).
 */
#ifdef __x86_64__
// clang-format off
#define JET_CPU_FEATURES(X)                                                                                  \
    X(SSE3, "sse3") X(SSSE3, "ssse3") X(SSE4_1, "sse4.1") X(SSE4_2, "sse4.2") X(SSE4A, "sse4a")              \
    X(POPCNT, "popcnt") X(LZCNT, "lzcnt") X(MOVBE, "movbe") X(BMI1, "bmi") X(BMI2, "bmi2") X(GFNI, "gfni")   \
    X(AVX, "avx") X(F16C, "f16c") X(FMA, "fma") X(AVX2, "avx2") X(AVX_VNNI, "avxvnni")                       \
    X(AVX512F, "avx512f") X(AVX512CD, "avx512cd") X(AVX512BW, "avx512bw") X(AVX512DQ, "avx512dq")            \
    X(AVX512VL, "avx512vl") X(AVX512_VBMI, "avx512vbmi") X(AVX512_FP16, "avx512fp16")
// clang-format on
#else
#define JET_CPU_FEATURES(X) X(ATOMICS, "lse") X(ASIMDHP, "fullfp16") X(ASIMDDP, "dotprod") X(SVE, "sve")
#endif

/* A bit for each, in the order of the list. */
uint32_t jet_absent_cpu_features(void);

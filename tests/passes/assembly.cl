// RUN: jetcl-opt %sse4 %s | FileCheck %s --check-prefixes=CHECK,SSE4 --implicit-check-not=ymm
// RUN: jetcl-opt %avx2 %s | FileCheck %s --check-prefixes=CHECK,AVX2 --implicit-check-not=zmm
// RUN: jetcl-opt %avx512 %s | FileCheck %s --check-prefixes=CHECK,AVX512
// RUN: jetcl-opt %neon %s | FileCheck %s --check-prefixes=CHECK,NEON

// Host memory may have any alignment.
// CHECK-LABEL: ; kernel contiguous
// SSE4-NOT: movaps {{.*}}(%r{{[^s]}}
// SSE4: mulps %xmm
// SSE4-NOT: movaps {{.*}}(%r{{[^s]}}
// AVX2: vfmadd{{[0-9]+}}ps {{.*}}%ymm
// AVX512: vfmadd{{[0-9]+}}ps {{.*}}%zmm
// NEON: fmla v{{[0-9]+}}.4s
kernel void contiguous(global float *out, global const float *in, float factor)
{
    size_t i = get_global_id(0);
    out[i] += factor * in[i];
}

// CHECK-LABEL: ; kernel masked
// SSE4: cmpltps
// SSE4: movmskps
// AVX2: vcmpltps {{.*}}%ymm
// AVX2: vmaskmovps %ymm{{[0-9]+}}, %ymm{{[0-9]+}}, {{.*}}(
// AVX512: vcmpltps {{.*}}%zmm{{[0-9]+}}, %k
// AVX512: vmovups %zmm{{[0-9]+}}, {{.*}}) {%k{{[1-7]}}}
// NEON: fcmgt v{{[0-9]+}}.4s
kernel void masked(global float *out, global const float *in)
{
    size_t i = get_global_id(0);
    if (in[i] > 0)
        out[i] = 1 / in[i];
}

// Offsets of 32 bits fill a whole register with one gather.
// CHECK-LABEL: ; kernel gather
// SSE4: insertps
// AVX2: vgatherdps {{.*}},%ymm{{[0-9]+.*}}), %ymm
// AVX512: vgatherdps {{.*}},%zmm{{[0-9]+.*}}), %zmm
// NEON: ld1 { v{{[0-9]+}}.s }[{{[1-3]}}]
kernel void gather(global float *out, global const float *table, global const int *places)
{
    size_t i = get_global_id(0);
    out[i] = 1 / table[places[i]];
}

// CHECK-LABEL: ; kernel with_barrier
// CHECK-NOT: {{callq|[[:space:]]bl[[:space:]]|mfence|dmb}}
// SSE4: pmulld {{.*}}%xmm
// AVX2: vpmulld {{.*}}%ymm
// AVX512: vpmulld {{.*}}%zmm
// NEON: mul v{{[0-9]+}}.4s
// CHECK-NOT: {{callq|[[:space:]]bl[[:space:]]|mfence|dmb}}
kernel void with_barrier(global int *data, local int *tile)
{
    size_t i = get_local_id(0);
    int own = tile[i] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = own * tile[get_local_size(0) - 1 - i];
}

// CHECK-LABEL: ; kernel library_call
// SSE4: callq Sleef_tgammad2_u10sse4
// AVX2: callq Sleef_tgammad4_u10avx2
// AVX512: callq Sleef_tgammad8_u10avx512f
// NEON: bl Sleef_tgammad2_u10advsimd
kernel void library_call(global double *data)
{
    data[get_global_id(0)] = tgamma(data[get_global_id(0)]);
}

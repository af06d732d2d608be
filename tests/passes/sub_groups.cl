// RUN: jetcl-opt %avx2 --local-size=64 %s | FileCheck %s --check-prefixes=CHECK,AVX2 --implicit-check-not=call
// RUN: jetcl-opt %avx512 --local-size=64 %s | FileCheck %s --implicit-check-not=call
// RUN: jetcl-opt %neon --local-size=64 %s | FileCheck %s
// RUN: jetcl-opt %sse4 --plan --width=1 --local-size=10,3 %s | FileCheck %s --check-prefixes=CHECK,PLAN

// CHECK-LABEL: kernel sums_in_registers
// PLAN: lanes 16 along dimension 0
// AVX2-NOT: (%r{{[sb]}}p)
// AVX2: vextractf128
// AVX2-NOT: (%r{{[sb]}}p)
// AVX2: vbroadcastss %xmm
kernel void sums_in_registers(global float *x)
{
    x[get_global_id(0)] = sub_group_reduce_add(x[get_global_id(0)]);
}

// CHECK-LABEL: kernel permutes_by_data
// PLAN: lanes 8 along dimension 0
// AVX2: vperm{{ps|d}}
__attribute__((intel_reqd_sub_group_size(8))) kernel void permutes_by_data(global float *x, global uint *lanes)
{
    x[get_global_id(0)] = sub_group_shuffle(x[get_global_id(0)], lanes[get_global_id(0)]);
}

// CHECK-LABEL: kernel swaps_neighbours
// AVX2: v{{permilps|shufps|pshufd}} $177
kernel void swaps_neighbours(global float *x)
{
    x[get_global_id(0)] = sub_group_shuffle_xor(x[get_global_id(0)], 1);
}

// CHECK-LABEL: kernel permutes_shorts_as_words
// AVX2: vperm{{ps|d}}
kernel void permutes_shorts_as_words(global short *x, global uint *lanes, global long *out)
{
    out[get_global_id(0)] = sub_group_shuffle(x[get_global_id(0)], lanes[get_global_id(0)]);
}

// RUN: jetcl-opt %avx2 %s | FileCheck %s -DBYTES=32
// RUN: jetcl-opt %avx512 %s | FileCheck %s -DBYTES=64
// RUN: jetcl-opt %avx512 --without=align-spills %s | FileCheck %s --check-prefix=FAULT

// FAULT: vmovups %zmm{{.*}}(%rsp)

// CHECK-LABEL: kernel many_sums
// CHECK: andq $-[[BYTES]], %rsp
// CHECK-NOT: vmovups %{{[yz]}}mm{{.*}}(%rsp)
// CHECK: vmovaps %{{[yz]}}mm{{.*}}(%rsp)
kernel void many_sums(global float *out, global const float *in, int count)
{
    size_t i = get_global_id(0), size = get_global_size(0);
    float sums[40] = {0};
    for (int turn = 0; turn < count; turn++) {
#pragma unroll
        for (int k = 0; k < 40; k++)
            sums[k] += in[turn * size + i] * k;
    }
#pragma unroll
    for (int k = 0; k < 40; k++)
        out[k * size + i] = sums[k];
}

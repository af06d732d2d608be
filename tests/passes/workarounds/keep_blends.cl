// RUN: jetcl-opt %avx2 --width=8 --local-size=64 %s | FileCheck %s
// RUN: jetcl-opt %avx2 --width=8 --local-size=64 --without=keep-blends %s | FileCheck %s --check-prefix=FAULT

// CHECK-NOT: maskmov
// CHECK: ret
// FAULT: maskmov
kernel void some_store(global int *out, local int *scratch)
{
    int i = get_local_id(0), value = out[i];
    if (value & 1)
        scratch[i] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = scratch[63 - i];
}

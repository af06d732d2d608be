// RUN: jetcl-opt %avx2 --dimensions=2 --local-size=16,16 %s | FileCheck %s
// RUN: jetcl-opt %avx2 --dimensions=2 --local-size=16,16 --plan %s | FileCheck %s --check-prefix=PLAN
// RUN: jetcl-opt %avx2 --dimensions=2 --local-size=16,16 --with-plan=prefetch=off %s | not grep prefetch
// RUN: jetcl-opt %avx2 --dimensions=2 --local-size=256,1 %s | not grep prefetch

// CHECK: prefetcht1
// PLAN: plan {{.*}},prefetch=on
// PLAN: or {{.*}},prefetch=off
kernel void flip_squares(global float *out, global const float *in, int width)
{
    local float square[256];
    int at = get_global_id(1) * width + get_global_id(0);
    square[get_local_id(1) * 16 + get_local_id(0)] = in[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[at] = square[(15 - get_local_id(1)) * 16 + get_local_id(0)];
}

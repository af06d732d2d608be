// RUN: jetcl-opt %avx2 --plan --local-size=64 --width=8 %s | FileCheck %s --check-prefixes=CHECK,AVX2
// RUN: jetcl-opt %sse4 --plan --local-size=64 --width=4 %s | FileCheck %s --check-prefixes=CHECK,SSE4

// CHECK-LABEL: kernel sums_per_region
// CHECK: events of this: global-read local-write barrier{{$}}
// CHECK: events of this: global-write local-read{{$}}
// CHECK: events of out: global-write{{$}}
// CHECK: events of in: global-read{{$}}
// CHECK: events of kernel: global-read global-write local-read local-write barrier{{$}}
kernel void sums_per_region(global int *out, global int *in)
{
    local int tile[64];
    tile[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[63 - get_local_id(0)];
}

// Without masked moves, the lanes that are on store one by one.
// CHECK-LABEL: kernel depends_on_the_target
// AVX2: events of out: global-write{{$}}
// SSE4: events of out: global-write scatter{{$}}
kernel void depends_on_the_target(global int *out, global int *in)
{
    if (in[get_global_id(0)])
        out[get_global_id(0)] = 1;
}

// The second barrier adds nothing to the first, and after the third nothing happens.
// CHECK-LABEL: kernel drops_idle_barriers
// CHECK: region 1:
// CHECK-NOT: region 2:
// CHECK: events of kernel
kernel void drops_idle_barriers(global int *out)
{
    local int tile[64];
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[0];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

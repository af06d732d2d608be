// RUN: jetcl-opt %avx512 --local-size=64 --stop-after=clean-up %s | FileCheck %s --implicit-check-not='call {{.*}}masked.gather'

constant uint squares[20] = {0, 1, 4, 9, 16, 25};

// CHECK-LABEL: kernel table
// CHECK: call {{.*}}vpermi2var
kernel void table(global uint *data)
{
    data[get_global_id(0)] = squares[data[get_global_id(0)]];
}

// CHECK-LABEL: kernel counters
// CHECK: call {{.*}}ctpop
kernel void counters(global uint *counts, global const uint *in)
{
    atomic_inc(&counts[in[get_global_id(0)]]);
}

// CHECK-LABEL: kernel common_place
// CHECK-NOT: masked.scatter
// CHECK: ctlz
kernel void common_place(global uint *found, global const uint *in)
{
    if (in[get_global_id(0)] == 7)
        *found = get_global_id(0);
}

// CHECK-LABEL: kernel small_array
kernel void small_array(global uint *data)
{
    uint x = data[get_global_id(0)], counts[5] = {0};
    counts[x & 3] = x;
    data[get_global_id(0)] = counts[x >> 30];
}

// CHECK-LABEL: kernel planes
// CHECK-COUNT-4: store <16 x float> {{.*}} addrspace(3)
// CHECK-NOT: srem
// CHECK: ret void
kernel void planes(global float *data, int turns)
{
    local float4 tile[64];
    int i = get_local_id(0);
    tile[i] = data[i] * (float4)(2, 3, 4, 5);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 1; step < turns; step *= 2)
        if (i % step == 0)
            data[i] += dot(tile[63 - i], tile[step]);
}

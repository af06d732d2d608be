// RUN: jetcl-opt %avx512 --width=16 --stop-after=lower %s | FileCheck %s
// RUN: jetcl-opt %avx2 --stop-after=lower %s | FileCheck %s --check-prefix=AVX2

// AVX2: kernel majority
// AVX2-NOT: pternlog

// CHECK-LABEL: kernel majority
// CHECK: call {{.*}}pternlog.d.512({{.*}}, i32 232)
kernel void majority(global uint *a, global uint *b, global uint *c)
{
    size_t i = get_global_id(0);
    a[i] = (a[i] & b[i]) | (c[i] & (a[i] ^ b[i]));
}

// CHECK-LABEL: kernel two_registers
// CHECK-COUNT-2: call {{.*}}pternlog.d.512({{.*}}, i32 232)
kernel void two_registers(global ulong *a, global ulong *b, global ulong *c)
{
    size_t i = get_global_id(0);
    a[i] = (a[i] & b[i]) | (c[i] & (a[i] ^ b[i]));
}

// CHECK-LABEL: kernel four_inputs
// CHECK-NOT: pternlog
kernel void four_inputs(global uint *a, global uint *b, global uint *c, global uint *d)
{
    size_t i = get_global_id(0);
    a[i] = (a[i] & b[i]) | (c[i] ^ d[i]);
}
